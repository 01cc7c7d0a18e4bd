// Stochastic screen-space reflections (SSR): Stachowiak, "Stochastic Screen-Space Reflections", 2015. Rays sample the
// GGX lobe, which stretches a lamp's reflection into a streak on a wet road. The result's alpha is the fraction of the
// lobe that hit a surface, and its colour is premultiplied by that.
#include <frameplan/atmosphere.glsl>
#include <frameplan/brdf.glsl>
#include <frameplan/color.glsl>
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>
#include "faint.glsl"

uniform texture2D lit;
layout(push_constant) uniform Constants {
  float roughness;
  uint rays;
  uint steps;
  int spacing;
  uint sparesFaint;
};

// The assumed thickness of a surface, as a fraction of half the frustum's height at its depth.
const float kThickness = 0.13;

// Samples a visible normal: Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023.
vec3 sampleFacet(vec3 normal, vec3 toEye, float alpha, vec2 noise) {
  // Truncate the lobe's tail, which carries little light and most of the noise.
  const float kKept = 0.85;
  mat3 basis = basisBehind(normal);
  vec3 eye = normalize(toEye * basis * vec3(alpha, alpha, 1.0));
  float z = 1.0 - kKept * noise.y * (1.0 + eye.z);
  vec3 onCap = vec3(vec2(cos(2.0 * kPi * noise.x), sin(2.0 * kPi * noise.x)) * sqrt(max(1.0 - z * z, 0.0)), z);
  return basis * normalize((onCap + eye) * vec3(alpha, alpha, 1.0) + vec3(0.0, 0.0, 1e-6));
}

// How far a screen-space point is behind the depth buffer, in metres.
float depthBehind(vec3 point) {
  return distanceAt(point.z) - distanceAt(loadDepth(clampToPicture(ivec2(point.xy))));
}

// The same test as `depthBehind(point) > 0`, with no division.
bool isBehind(vec3 point) {
  return max(point.z, 0.0) < loadDepth(clampToPicture(ivec2(point.xy)));
}

// The share of the ray that lies before a step. Steps are shortest near the origin.
float alongAt(float taken) {
  float share = taken * (1.0 / float(steps));
  return share * (0.25 + 0.75 * share);
}

// Where the line passes behind the depth buffer, between a share of it that is in front and one that is behind.
float bisect(vec3 start, vec3 line, vec2 bracket) {
  for (int halving = 0; halving < 5; halving++) {
    float middle = 0.5 * (bracket.x + bracket.y);
    if (isBehind(start + line * middle)) bracket.y = middle;
    else bracket.x = middle;
  }
  return bracket.y;
}

// Whether a point behind the depth buffer is within the thickness of a surface that faces the ray.
bool isOnSurface(vec3 point, vec3 worldDirection) {
  ivec2 pixel = clampToPicture(ivec2(point.xy));
  bool isWithin = loadDepth(pixel) > 0.0 && depthBehind(point) < kThickness * halfExtentAt(distanceAt(point.z)).y;
  return isWithin && dot(loadGloss(pixel).xyz, worldDirection) < 0.0;
}

// Marches in screen space, where depth is linear and the ray is a straight line. Returns the hit, or a depth of 0.
vec3 march(vec3 origin, vec3 direction, float noise) {
  float reach = direction.z > 0.0 ? min(view.far, 0.99 * (-view.near - origin.z) / direction.z) : view.far;
  vec3 start = screenPointOf(origin);
  vec3 line = screenPointOf(origin + direction * reach) - start;
  vec2 toEdge = abs(step(0.0, line.xy) * view.size - start.xy) / max(abs(line.xy), 1e-4);
  line *= min(min(toEdge.x, toEdge.y), 1.0);
  vec3 worldDirection = mat3(view.viewToWorld) * direction;

  // A stride's steps are fetched together, so that none waits for the one before. Only then are any looked at closely.
  const uint kStride = 8u;
  vec3 hit = vec3(0.0);
  // Bit 0 is the step before the stride.
  uint behind = 0u;
  for (uint first = 0u; first < steps && hit.z == 0.0; first += kStride) {
    behind >>= kStride;
    for (uint at = 0u; at < kStride; at++)
      if (isBehind(start + line * alongAt(float(first + at) + noise))) behind |= 2u << at;
    for (uint left = bitfieldExtract(behind, 1, int(min(steps - first, kStride))); left != 0u && hit.z == 0.0; left &= left - 1u) {
      int at = findLSB(left);
      float taken = float(first + uint(at)) + noise;
      vec2 bracket = vec2(alongAt(max(taken - 1.0, 0.0)), alongAt(taken));
      bool wasBehind = (behind >> at & 1u) != 0u;
      vec3 point = start + line * (wasBehind ? bracket.y : bisect(start, line, bracket));
      if (isOnSurface(point, worldDirection)) hit = point;
    }
  }
  return hit;
}

vec4 lightAlong(vec3 origin, vec3 direction, float brightest, float noise) {
  vec3 hit = march(origin, direction, noise);
  if (hit.z <= 0.0) return vec4(0.0);

  vec3 color = texelFetch(lit, clampToPicture(ivec2(hit.xy)), 0).rgb;
  color /= 1.0 + max(luminanceOf(color) - 1.0, 0.0) / brightest;
  vec3 from = viewToWorld(origin), to = viewToWorld(viewPointOf(hit.xy, distanceAt(hit.z)));
  vec2 fromEdge = smoothstep(0.0, 1.0, min(hit.xy, view.size - hit.xy) / (view.size * vec2(0.01, 0.08)));
  return vec4(color, 1.0) * (transmittance(from.y, to.y, distance(from, to)) * fromEdge.x * fromEdge.y);
}

vec4 shadeTexel(ivec2 texel) {
  ivec2 pixel = texel * spacing;
  float depth = loadDepth(pixel);
  vec4 gloss = loadGloss(pixel);
  if (depth == 0.0 || gloss.w >= roughness) return vec4(0.0);
  vec3 point = viewPointAt(pixel, depth);
  vec3 normal = gloss.xyz * mat3(view.viewToWorld);
  vec3 toEye = -normalize(sightTo(point));

  // Firefly suppression. It is stronger for wide lobes, where few rays hit a small bright source.
  float brightest = 0.25 / alphaOf(gloss.w) + 2.0;
  vec3 origin = point + normal * (0.002 * halfExtentAt(-point.z).y);
  vec2 noise = evenNoiseAt(texel);
  vec4 sum = vec4(0.0);
  bool isSpared = sparesFaint != 0u && reflectsFaintly(texelFetch(gBufferNormal, pixel, 0).w, dot(normal, toEye));
  uint taken = isSpared ? (rays + 1u) / 2u : rays;
  for (uint ray = 0u; ray < taken; ray++) {
    vec2 turned = fract(noise + float(ray) * vec2(0.618034, 1.0 / float(taken)));
    vec3 direction = reflect(-toEye, sampleFacet(normal, toEye, gloss.w * gloss.w, turned));
    direction -= normal * (2.0 * min(dot(direction, normal), 0.0));
    sum += lightAlong(origin, direction, brightest, randomsOf(uvec3(texel, uint(view.phase) * rays + ray)).x);
  }
  return sum / float(taken);
}
