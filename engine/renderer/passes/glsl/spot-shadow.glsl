// Spot light shadow maps, with percentage-closer filtering (PCF): Reeves et al., "Rendering Antialiased Shadows with
// Depth Maps", 1987. No matrix is stored: this file and spot-projection.ts both derive it from the light's record.
#include "lights.glsl"
#include "sampling.glsl"

uniform texture2D spotShadowAtlas;

// The near plane. Nothing closer casts a shadow, so a lamp's own housing does not block it.
float spotNearOf(Light light) {
  return min(0.3, light.range / 48.0);
}

// The tangent of half the shadow map's field of view, with a margin for the filter.
float spreadOf(Light light) {
  float cosine = coneCosineOf(light);
  return 1.03 * sqrt(1.0 - cosine * cosine) / cosine;
}

vec4 spotClipOf(Light light, vec3 position) {
  vec3 local = (position - light.position) * basisBehind(-light.direction);
  return vec4(local.xy / spreadOf(light), spotNearOf(light), -local.z);
}

// 1 for a light whose shadow is at full strength, and 0 for one that has none.
float shadowStrengthOf(uint index, Light light) {
  return index < shadowedCount ? 1.0 - smoothstep(shadowFade.x, shadowFade.y, distance(light.position, view.eye)) : 0.0;
}

// One hardware PCF tap, offset by `offset` texels.
float spotShadowTap(uint index, vec4 clip, vec2 offset) {
  uint columns = uint(view.atlasColumns);
  float texel = float(columns) / float(textureSize(spotShadowAtlas, 0).x);
  vec3 point = clip.xyz / max(clip.w, clip.z);
  vec2 inTile = clamp(point.xy * vec2(0.5, -0.5) + 0.5 + offset * texel, texel, 1.0 - texel);
  vec2 uv = (vec2(index % columns, index / columns) + inTile) / float(columns);
  return textureLod(sampler2DShadow(spotShadowAtlas, shadowSampler), vec3(uv, point.z * 1.001), 0.0);
}

float spotVisibility(uint index, Light light, vec3 position, vec3 normal) {
  float along = dot(position - light.position, light.direction);
  float texelMetres = 2.0 * spreadOf(light) * along * view.atlasColumns / float(textureSize(spotShadowAtlas, 0).x);
  vec4 clip = spotClipOf(light, position + normal * (1.5 * texelMetres));
  float lit = 0.0;
  for (int tap = 0; tap < 4; tap++) lit += 0.25 * spotShadowTap(index, clip, 1.2 * (vec2(tap & 1, tap >> 1) - 0.5));
  return lit;
}
