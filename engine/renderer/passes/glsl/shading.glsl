// Surface lighting, shared by the deferred and forward passes. It needs the resources in `LightUses`.
#include "brdf.glsl"
#include "clusters.glsl"
#include "environment.glsl"
#include "spot-shadow.glsl"
#include "sun-shadow.glsl"

// A pass may define this hook, which runs for each light of the cluster being shaded.
#ifndef ON_LIGHT
#define ON_LIGHT(index)
#endif

const float kSunAngle = 0.0047;

vec3 directionalLight(Surface surface, vec3 position, vec3 toEye, ivec2 pixel, float distance) {
  vec3 radiance = vec3(0.0);
  if (view.sunIlluminance != vec3(0.0) && dot(surface.normal, view.sunDirection) > 0.0) {
    float visibility = sunVisibility(position, surface.normal, distance, evenNoiseAt(pixel).x);
    radiance = view.sunIlluminance * visibility * reflectLight(surface, toEye, view.sunDirection, kSunAngle);
  }
  for (int index = 0; index < int(view.directionalCount); index++) {
    DirectionalLight light = view.directionals[index];
    radiance += light.illuminance.rgb * reflectLight(surface, toEye, light.direction.xyz, kSunAngle);
  }
  return radiance;
}

vec3 clusteredLight(Surface surface, vec3 position, vec3 toEye, ivec2 pixel, float distance, float ambientOcclusion) {
  vec3 radiance = vec3(0.0);
  LightWalk walk = lightsAt(vec2(pixel) + 0.5, distance);
  while (nextLight(walk)) {
    ON_LIGHT(walk.light);
    Light light = lights[walk.light];
    vec3 toLight = light.position - position;
    vec3 illuminance = illuminanceFrom(light, toLight);
    if (illuminance != vec3(0.0) && dot(toLight, surface.normal) > 0.0) {
      float visibility = mix(1.0, ambientOcclusion, view.directOcclusion);
      float shadow = shadowStrengthOf(walk.light, light);
      if (shadow > 0.0) visibility = mix(visibility, spotVisibility(walk.light, light, position, surface.normal), shadow);
      float nearness = inversesqrt(dot(toLight, toLight));
      radiance += illuminance * visibility * reflectLight(surface, toEye, toLight * nearness, bulbRadiusOf(light) * nearness);
    }
  }
  return radiance;
}

// In nits, before fog and exposure. `ambientOcclusion` is the share of the environment that reaches the surface.
vec3 shade(Surface surface, vec3 position, ivec2 pixel, float ambientOcclusion) {
  if (surface.unlit) return surface.baseColor / view.exposure;
  float distance = -worldToView(position).z;
  vec3 toEye = -normalize(worldSightTo(position));
  Albedos albedos = albedosOf(surface, toEye);
  vec3 diffuse = environmentAround(surface.normal) * albedos.diffuse * (ambientOcclusion * surface.occlusion);
  vec3 specular = environmentReflected(surface.normal, toEye, surface.roughness) * albedos.specular;
  return surface.emissive + diffuse + specular * specularOcclusion(ambientOcclusion * surface.occlusion, surface.roughness) +
         directionalLight(surface, position, toEye, pixel, distance) +
         clusteredLight(surface, position, toEye, pixel, distance, ambientOcclusion);
}
