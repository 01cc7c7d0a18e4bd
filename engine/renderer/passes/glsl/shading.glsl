// Surface lighting, shared by the deferred and forward passes. It needs the resources in `LightUses`.
#include "brdf.glsl"
#include "clusters.glsl"
#include "environment.glsl"
#include "lamp-shadow.glsl"
#include "sun-shadow.glsl"

#if TINTS
#include "../shadow-tints/tints.glsl"
#else
#define sunTint(cascade, position, normal) vec3(1.0)
#define lampTint(light, position, normal) vec3(1.0)
#endif

// A pass may define this hook, which runs for each light of the cluster being shaded.
#ifndef ON_LIGHT
#define ON_LIGHT(index)
#endif

// This one hears of the illuminance that each light, and the environment, gives the surface.
#ifndef ON_ILLUMINANCE
#define ON_ILLUMINANCE(lux)
#endif

// And this one is for shadows that need the G-buffer.
#ifndef CONTACT_VISIBILITY
#define CONTACT_VISIBILITY(cascade, position, normal, noise) 1.0
#endif

// The model of the surface, which lobes.glsl replaces.
#ifndef REFLECT_LIGHT
#define REFLECT_LIGHT reflectLight
#define SURFACE_GLOW standardGlow
// The normal of the side that a light may reach.
#define LIT_NORMAL(surface, toLight) surface.normal

// The emission, and what it reflects of the environment, of which it sees the share `ambientOcclusion`.
vec3 standardGlow(Surface surface, vec3 toEye, float ambientOcclusion) {
  Albedos albedos = albedosOf(surface, toEye);
  vec3 around = environmentAround(surface.normal) * ambientOcclusion, diffuse = around * albedos.diffuse;
  ON_ILLUMINANCE(around * kPi);
  vec3 specular = environmentReflected(surface.normal, toEye, surface.roughness) * albedos.specular;
  return surface.emissive + diffuse + specular * specularOcclusion(ambientOcclusion, surface.roughness);
}
#endif

// `open` is the share of the environment that the surface sees.
vec3 sunlitShare(vec3 position, vec3 normal, float open, ivec2 pixel, float distance) {
  float fade = sunShadowFade(distance);
  if (fade >= 1.0) return vec3(1.0);
  vec2 noise = evenNoiseAt(pixel);
  int cascade = cascadeAt(distance, noise.x);
  float lit = sunVisibility(cascade, position, normal, shadowFilterAt(pixel));
  // In a room, a little light is the filter reaching past a thin wall, and the exposure would make a glare of it.
  float leak = 0.6 * (1.0 - smoothstep(0.05, 0.25, open));
  lit = max(lit - leak, 0.0) / (1.0 - leak);
  if (lit > 0.0) lit = min(lit, CONTACT_VISIBILITY(cascade, position, normal, view.phase == 0.0 ? 0.5 : noise.x));
  return mix(lit * sunTint(cascade, position, normal), vec3(1.0), fade);
}

vec3 directionalLight(Surface surface, vec3 position, vec3 toEye, ivec2 pixel, float distance) {
  vec3 radiance = vec3(0.0);
  vec3 normal = LIT_NORMAL(surface, view.sunDirection);
  if (view.sunIlluminance != vec3(0.0) && dot(normal, view.sunDirection) > 0.0) {
    vec3 visibility = sunlitShare(position, normal, surface.occlusion, pixel, distance);
    ON_ILLUMINANCE(view.sunIlluminance * (visibility * dot(surface.normal, view.sunDirection)));
    radiance = view.sunIlluminance * visibility * REFLECT_LIGHT(surface, toEye, view.sunDirection, kSunAngle);
  }
  for (int index = 0; index < int(view.directionalCount); index++) {
    DirectionalLight light = view.directionals[index];
    ON_ILLUMINANCE(light.illuminance.rgb * max(dot(surface.normal, light.direction.xyz), 0.0));
    radiance += light.illuminance.rgb * REFLECT_LIGHT(surface, toEye, light.direction.xyz, kSunAngle);
  }
  return radiance;
}

vec3 clusteredLight(Surface surface, vec3 position, vec3 toEye, ivec2 pixel, float distance, float ambientOcclusion) {
  vec3 radiance = vec3(0.0);
  mat2 turn = shadowFilterAt(pixel);
  LightWalk walk = lightsAt(vec2(pixel) + 0.5, distance);
  while (nextLight(walk)) {
    ON_LIGHT(walk.light);
    Light light = lights[walk.light];
    vec3 toLight = light.position - position;
    vec3 illuminance = illuminanceFrom(light, toLight), normal = LIT_NORMAL(surface, toLight);
    if (illuminance != vec3(0.0) && dot(toLight, normal) > 0.0) {
      vec3 visibility = vec3(mix(1.0, ambientOcclusion, view.directOcclusion));
      if (light.shadow > 0.0)
        visibility = mix(visibility, lampVisibility(light, position, normal, turn) * lampTint(light, position, normal), light.shadow);
      float nearness = inversesqrt(dot(toLight, toLight));
      ON_ILLUMINANCE(illuminance * (visibility * dot(toLight, surface.normal) * nearness));
      radiance += illuminance * visibility * REFLECT_LIGHT(surface, toEye, toLight * nearness, light.bulbRadius * nearness);
    }
  }
  return radiance;
}

// In nits, before fog and exposure. `ambientOcclusion` is the share of the environment that reaches the surface.
vec3 shade(Surface surface, vec3 position, ivec2 pixel, float ambientOcclusion) {
  if (surface.unlit) return surface.baseColor / view.exposure;
  float distance = -worldToView(position).z;
  vec3 toEye = -normalize(worldSightTo(position));
  return SURFACE_GLOW(surface, toEye, ambientOcclusion * surface.occlusion) +
         directionalLight(surface, position, toEye, pixel, distance) +
         clusteredLight(surface, position, toEye, pixel, distance, ambientOcclusion);
}
