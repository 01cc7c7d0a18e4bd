// The shadows of point and spot lights. No matrix is stored: this file and lamp-projection.ts both derive it from the
// light's record.
#include "lights.glsl"
#include "soft-shadow.glsl"

uniform texture2DArray lampShadowAtlas;

bool hasShadowCube(Light light) {
  return shadowTiles[uint(light.firstTile)].w != 0.0;
}

// Its columns are right, up and backward. A cube's faces follow the world's axes.
mat3 shadowBasisOf(Light light) {
  return hasShadowCube(light) ? mat3(1.0) : basisBehind(-light.direction);
}

// Nothing nearer casts a shadow, so a lamp's own bulb does not block it.
float shadowNearOf(Light light) {
  return 0.75 * bulbRadiusOf(light);
}

// The tangent of half a tile's field of view, with a margin for the filter.
float spreadOf(Light light) {
  float cosine = max(coneCosineOf(light), 0.1), size = shadowTiles[uint(light.firstTile)].z;
  return hasShadowCube(light) ? size / (size - 4.0) : 1.03 * sqrt(1.0 - cosine * cosine) / cosine;
}

// `local` is from the light, in its shadowBasisOf.
ShadowPoint lampShadowPoint(Light light, vec3 local, float spread) {
  uint face = 0u;
  if (hasShadowCube(light)) {
    vec3 size = abs(local);
    uint axis = size.x >= max(size.y, size.z) ? 0u : size.y >= size.z ? 1u : 2u;
    local = axis == 0u ? local.zyx : axis == 1u ? local.xzy : local.yxz;
    face = axis * 2u + (local.z < 0.0 ? 1u : 0u);
    local = vec3(local.z < 0.0 ? -local.x : local.x, local.y, -abs(local.z));
  }
  vec3 tile = shadowTiles[uint(light.firstTile) + face].xyz;
  float near = shadowNearOf(light), distance = max(-local.z, near);
  vec2 texel = tile.xy + (local.xy * (vec2(0.5, -0.5) / (spread * distance)) + 0.5) * tile.z;
  return ShadowPoint(texel, 0.0, 1.001 * near / distance, 0.0, tile.xyxy + vec2(0.5, tile.z - 0.5).xxyy);
}

// 1 in light and 0 in shadow.
float lampVisibility(Light light, vec3 position, vec3 normal, mat2 turn) {
  vec3 fromLight = position - light.position;
  mat3 basis = shadowBasisOf(light);
  vec3 local = abs(fromLight * basis);
  float spread = spreadOf(light), texelAngle = 2.0 * spread / shadowTiles[uint(light.firstTile)].z;
  float texelMetres = texelAngle * (hasShadowCube(light) ? max(max(local.x, local.y), local.z) : local.z);
  ShadowPoint point = lampShadowPoint(light, (fromLight + normal * (1.5 * texelMetres)) * basis, spread);
  point.slope = point.depth * texelAngle * tangentOf(dot(normal, -normalize(fromLight)));

  // The search finds the whole penumbra of a caster that is at least a quarter of the way from the light.
  float bulbTexels = bulbRadiusOf(light) / texelMetres, radius = 0.0;
  if (3.0 * bulbTexels > kLeastPenumbra)
    radius = bulbTexels * (blockerDepth(lampShadowAtlas, point, turn, min(3.0 * bulbTexels, kWidestPenumbra), 5u) / point.depth - 1.0);
  return filterShadow(lampShadowAtlas, point, turn, radius, 6u);
}
