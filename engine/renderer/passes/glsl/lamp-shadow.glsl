// The shadows of point and spot lights. No matrix is stored: this file and lamp-projection.ts both derive it from the
// light's record.
#include "lights.glsl"
#include "soft-shadow.glsl"

uniform texture2DArray lampShadowAtlas;

// What all of a lamp's lookups share.
struct LampMap {
  // Its columns are right, up and backward. A cube's faces follow the world's axes.
  mat3 basis;
  // Its first tile.
  vec4 tile;
  uint firstTile;
  // The texels across one unit at a distance of one. The field of view has a margin for the filter.
  float focalLength;
  // Nothing nearer casts a shadow, so a lamp's own bulb does not block it.
  float near;
};

LampMap shadowMapOf(Light light) {
  LampMap map = LampMap(mat3(1.0), shadowTiles[uint(light.firstTile)], uint(light.firstTile), 0.0, 0.75 * light.bulbRadius);
  map.focalLength = 0.5 * map.tile.z - 2.0;
  if (map.tile.w == 0.0) {
    float cosine = coneCosineOf(light);
    map.basis = basisBehind(-light.direction);
    map.focalLength = (0.5 / 1.03) * map.tile.z * cosine * inversesqrt(1.0 - cosine * cosine);
  }
  return map;
}

// `local` is from the light, in the map's basis.
ShadowPoint lampShadowPoint(LampMap map, vec3 local) {
  vec2 corner = map.tile.xy;
  if (map.tile.w != 0.0) {
    vec3 size = abs(local);
    uint axis = size.x >= max(size.y, size.z) ? 0u : size.y >= size.z ? 1u : 2u;
    local = axis == 0u ? local.zyx : axis == 1u ? local.xzy : local.yxz;
    corner = shadowTiles[map.firstTile + axis * 2u + (local.z < 0.0 ? 1u : 0u)].xy;
    local = vec3(local.z < 0.0 ? -local.x : local.x, local.y, -abs(local.z));
  }
  float nearness = 1.0 / max(-local.z, map.near);
  vec2 texel = corner + 0.5 * map.tile.z + local.xy * vec2(1.0, -1.0) * (map.focalLength * nearness);
  return ShadowPoint(texel, 0.0, 1.001 * map.near * nearness, 0.0, corner.xyxy + vec2(0.5, map.tile.z - 0.5).xxyy);
}

// The same for a surface, which must not shadow itself.
ShadowPoint lampReceiver(Light light, vec3 position, vec3 normal, out float texelMetres) {
  LampMap map = shadowMapOf(light);
  vec3 fromLight = position - light.position, local = abs(fromLight * map.basis);
  texelMetres = (map.tile.w != 0.0 ? max(max(local.x, local.y), local.z) : local.z) / map.focalLength;
  ShadowPoint point = lampShadowPoint(map, (fromLight + normal * (1.5 * texelMetres)) * map.basis);
  point.slope = point.depth * tangentOf(dot(normal, -normalize(fromLight))) / map.focalLength;
  return point;
}

// 1 in light and 0 in shadow.
float lampVisibility(Light light, vec3 position, vec3 normal, mat2 turn) {
  float texelMetres;
  ShadowPoint point = lampReceiver(light, position, normal, texelMetres);
  // The search finds the whole penumbra of a caster that is at least a quarter of the way from the light.
  float bulbTexels = light.bulbRadius / texelMetres, radius = 0.0;
  if (3.0 * bulbTexels > 2.0 * kLeastPenumbra)
    radius = bulbTexels * (blockerDepth(lampShadowAtlas, point, turn, min(3.0 * bulbTexels, kWidestPenumbra), 5u) / point.depth - 1.0);
  return filterShadow(lampShadowAtlas, point, turn, radius, 4u);
}
