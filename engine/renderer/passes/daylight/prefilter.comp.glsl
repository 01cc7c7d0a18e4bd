// Fills one mip of the map that glsl/environment.glsl reads, from the sky and the ground. The sun is not in it, since it
// is a light. GGX importance sampling with N = V = R: Karis, "Real Shading in Unreal Engine 4", 2013.
#include <frameplan/daylight.glsl>
#include <frameplan/image-pass.glsl>

layout(push_constant) uniform Constants {
  float alpha;
  uint samples;
};

vec4 shadeTexel(ivec2 texel) {
  vec2 angles = ((vec2(texel) + 0.5) / vec2(imageSize(result)) - vec2(0.5, 0.0)) * vec2(2.0 * kPi, kPi);
  vec2 sines = sin(angles), cosines = cos(angles);
  vec3 normal = vec3(sines.x * sines.y, cosines.y, -cosines.x * sines.y), right = vec3(cosines.x, 0.0, sines.x);
  // It turns smoothly from texel to texel, and so does the error of so few samples.
  mat3 basis = mat3(right, cross(normal, right), normal);

  vec3 ground = groundRadiance();
  vec4 sum = vec4(0.0);
  for (uint index = 0u; index < samples; index++) {
    // Facets steeper than 45 degrees reflect below the surface, so they are not sampled.
    vec2 point = spiralPoint(index, samples, vec2(0.0, 0.5)) * inversesqrt(1.0 + alpha * alpha);
    vec3 facet = normalize(vec3(point * alpha, sqrt(1.0 - dot(point, point))));
    vec3 local = reflect(vec3(0.0, 0.0, -1.0), facet), direction = basis * local;
    sum += vec4(direction.y > 0.0 ? clearSkyAlong(direction) : groundThroughHaze(ground, direction), 1.0) * local.z;
  }
  return sum / sum.a;
}
