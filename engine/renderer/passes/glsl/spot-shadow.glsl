// A spot light's shadow needs no matrix: its view follows from its own record, here and where it is drawn.
#include "lights.glsl"
#include "sampling.glsl"

uniform texture2D spotShadowAtlas;

// Nothing this close casts a shadow, so a lamp's own housing does not put it out.
float spotNearOf(Light light) {
  return min(0.3, light.range / 48.0);
}

// Half the width of its view at distance 1, with a margin for the filter.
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

// One filtered tap, `offset` texels aside.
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
