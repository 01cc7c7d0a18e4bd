// Adds the traced reflections to the lit surfaces, then the fog in front of them and the backdrop behind.
// The result's alpha is 0 where the background is left to the tone map.
#include <frameplan/brdf.glsl>
#include <frameplan/environment.glsl>
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/upsample.glsl>
#include "../reflections/faint.glsl"

uniform texture2D lit;
uniform texture2D reflections;
uniform texture2D airlight;
uniform texture2D occlusion;
layout(push_constant) uniform Constants {
  int reflectionSpacing;
  float roughestTraced;
  uint sparesFaint;
  uint hasAirlight;
  uint hasSkyOcclusion;
};

// Denoises with the rays of similar neighbours. The kernel grows with roughness, and is longest along the streaks.
vec4 gatherReflections(ivec2 pixel, Surface surface, float distance, float tapShare) {
  uint taps = uint(tapShare * float(16 / reflectionSpacing));
  vec2 streak = normalize((surface.normal * mat3(view.viewToWorld)).xy * vec2(1.0, -1.0) + vec2(0.0, 1e-4));
  float radius = 0.8 * float(reflectionSpacing) + min(alphaOf(surface.roughness), 0.08) * 0.16 * view.size.y;
  mat2 kernel = mat2(streak, 0.4 * vec2(-streak.y, streak.x)) * radius;
  vec2 noise = evenNoiseAt(pixel.yx);

  float total = 0.5 * tapShare;
  vec4 sum = total * texelFetch(reflections, pixel / reflectionSpacing, 0);
  for (uint tap = 0u; tap < taps; tap++) {
    // GPUs have no instruction that divides integers.
    vec2 centre = vec2(clampToPicture(pixel + ivec2(round(kernel * spiralPoint(tap, taps, noise))))) + 0.5;
    ivec2 texel = ivec2(centre * (1.0 / float(reflectionSpacing)));
    ivec2 other = texel * reflectionSpacing;
    vec4 gloss = loadGloss(other);
    float unlike = 30.0 * (1.0 - dot(gloss.xyz, surface.normal)) + 12.0 * abs(gloss.w - surface.roughness) +
                   8.0 * min(gapBetween(distanceAt(loadDepth(other)), distance), 1.0);
    float weight = exp(-unlike * unlike);
    sum += texelFetch(reflections, texel, 0) * weight;
    total += weight;
  }
  return sum / total;
}

// The lighting pass used only the environment for specular. Where rays hit, their light replaces that fraction of it.
vec3 surfaceColor(ivec2 pixel, vec3 toEye, float distance) {
  Surface surface = loadSurface(pixel);
  vec4 shaded = texelFetch(lit, pixel, 0);
  if (surface.unlit || surface.roughness >= roughestTraced) return shaded.rgb;
  bool isSpared = sparesFaint != 0u && reflectsFaintly(surface.metallic, dot(surface.normal, toEye));
  vec4 found = gatherReflections(pixel, surface, distance, isSpared ? 0.25 : 1.0);
  if (found.a == 0.0) return shaded.rgb;
  vec3 hidden = environmentReflected(surface.normal, toEye, surface.roughness) * (view.exposure * found.a);
  vec3 change = found.rgb - hidden * specularOcclusion(shaded.a, surface.roughness);
  float traced = 1.0 - smoothstep(0.75 * roughestTraced, roughestTraced, surface.roughness);
  return max(shaded.rgb + change * albedosOf(surface, toEye).specular * traced, 0.0);
}

vec4 shadeTexel(ivec2 pixel) {
  float depth = loadDepth(pixel);
  vec3 point = viewPointAt(pixel, depth);
  vec3 sight = mat3(view.viewToWorld) * sightTo(point);
  vec3 ray = normalize(sight);

  // With fog, surfaces fade into the backdrop before the far plane culls them.
  float farFade = depth == 0.0 ? 1.0 : view.fogDensity > 0.0 ? smoothstep(0.8 * view.far, view.far, -point.z) : 0.0;
  vec4 color = vec4(0.0);
  if (farFade < 1.0) {
    vec3 radiance = surfaceColor(pixel, -ray, -point.z) / view.exposure;
    vec3 fogged = throughFog(radiance, viewToWorld(point), sight);
    // The sky does not light the fog in a room.
    if (hasSkyOcclusion != 0u && view.fogDensity > 0.0)
      fogged -= throughFog(vec3(0.0), viewToWorld(point), sight) * (1.0 - upsample(occlusion, pixel).b);
    color = vec4(fogged * view.exposure, 1.0) * (1.0 - farFade);
  }
  if (farFade > 0.0 && view.backdrop != kNoBackdrop) color += vec4(backdropAlong(ray) * view.exposure, 1.0) * farFade;
  if (hasAirlight != 0u) color.rgb += upsample(airlight, pixel);
  return color;
}
