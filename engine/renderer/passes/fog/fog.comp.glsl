// Volumetric single scattering with equi-angular sampling: Kulla and Fajardo, "Importance Sampling Techniques for Path
// Tracing in Participating Media", 2012. Each light is integrated along each view ray. There is no froxel grid and no
// history buffer, so beams are sharp at any distance and moving lights leave no trails.
#include <frameplan/atmosphere.glsl>
#include <frameplan/clusters.glsl>
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/spot-shadow.glsl>

layout(push_constant) uniform Constants {
  float strength;
  uint samples;
};

// The Henyey-Greenstein phase function, for droplets that scatter forwards.
float phaseFunction(float cosine) {
  const float kForward = 0.45;
  float base = 1.0 + kForward * kForward - 2.0 * kForward * cosine;
  return (1.0 - kForward * kForward) / (4.0 * kPi * base * sqrt(base));
}

// Samples are uniform in angle as seen from the light, which cancels the inverse-square falloff.
vec3 scatteredFrom(uint index, Light light, vec3 eye, vec3 ray, vec2 span, float noise) {
  vec3 fromEye = light.position - eye;
  float closest = dot(fromEye, ray);
  // Clamp the ray's distance from the light to at least a texel, or distant lights would flicker.
  float miss = max(length(fromEye - ray * closest), max(bulbRadiusOf(light), 2.0 * pixelMetresAt(closest)));
  vec2 angles = atan((span - closest) / miss);
  float shadow = shadowStrengthOf(index, light);

  vec3 sum = vec3(0.0);
  for (uint taken = 0u; taken < samples; taken++) {
    float angle = mix(angles.x, angles.y, (float(taken) + noise) / float(samples));
    vec3 toLight = fromEye - ray * (closest + miss * tan(angle));
    vec3 intensity = illuminanceFrom(light, toLight) * dot(toLight, toLight);
    if (shadow > 0.0) {
      intensity *= mix(1.0, spotShadowTap(index, spotClipOf(light, light.position - toLight), vec2(0.0)), shadow);
    }
    sum += intensity * phaseFunction(-sin(angle));
  }
  float middle = clamp(closest, span.x, span.y);
  float height = eye.y + ray.y * middle;
  return sum * (fogDensityAt(height) * transmittance(eye.y, height, middle) * (angles.y - angles.x) / (miss * float(samples)));
}

vec4 shadeTexel(ivec2 texel) {
  ivec2 pixel = texel * 2;
  vec3 point = viewPointAt(pixel, loadDepth(pixel));
  vec3 sight = sightTo(point);
  vec3 eye = viewToWorld(point - sight), ray = mat3(view.viewToWorld) * normalize(sight);
  float noise = evenNoiseAt(texel).x;

  vec3 radiance = vec3(0.0);
  LightWalk walk = lightsAlong(vec2(pixel) + 0.5);
  while (nextLight(walk)) {
    Light light = lights[walk.light];
    vec4 sphere = boundsOf(light);
    float along = dot(sphere.xyz - eye, ray);
    vec3 aside = sphere.xyz - eye - ray * along;
    float halfChord = sqrt(max(sphere.w * sphere.w - dot(aside, aside), 0.0));
    vec2 span = clamp(along + vec2(-halfChord, halfChord), 0.0, length(sight));
    if (span.y > span.x) radiance += scatteredFrom(walk.light, light, eye, ray, span, noise);
  }
  return vec4(radiance * (strength * view.exposure), 0.0);
}
