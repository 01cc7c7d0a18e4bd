// The G-buffer layout. Passes read it through loadSurface, so that it can change. Normals use the octahedral encoding:
// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
#include "surface.glsl"
#include "view.glsl"

vec2 foldOctahedron(vec2 point) {
  return (1.0 - abs(point.yx)) * vec2(point.x < 0.0 ? -1.0 : 1.0, point.y < 0.0 ? -1.0 : 1.0);
}

// The pole is y, so that the ground, the most common reflector, encodes near 0, where half floats are most precise.
vec2 encodeNormal(vec3 normal) {
  vec2 point = normal.xz / (abs(normal.x) + abs(normal.y) + abs(normal.z));
  return normal.y < 0.0 ? foldOctahedron(point) : point;
}

vec3 decodeNormal(vec2 point) {
  float y = 1.0 - abs(point.x) - abs(point.y);
  vec2 xz = y < 0.0 ? foldOctahedron(point) : point;
  return normalize(vec3(xz.x, y, xz.y));
}

// Stored in place of roughness and metallic to mark an unlit surface.
const vec2 kUnlitGloss = vec2(1.0, -1.0);

// The base colour and the occlusion.
uniform texture2D gBufferAlbedo;
// The normal, roughness and metallic.
uniform texture2D gBufferNormal;
// Pre-exposed, because its format's largest value is about 65,000.
uniform texture2D gBufferEmissive;
uniform texture2D gBufferDepth;

float loadDepth(ivec2 pixel) {
  return texelFetch(gBufferDepth, pixel, 0).r;
}

// The normal and the roughness, in one fetch.
vec4 loadGloss(ivec2 pixel) {
  vec4 shading = texelFetch(gBufferNormal, pixel, 0);
  return vec4(decodeNormal(shading.xy), shading.z);
}

bool isUnlit(ivec2 pixel) {
  return texelFetch(gBufferNormal, pixel, 0).w < 0.0;
}

Surface loadSurface(ivec2 pixel) {
  vec4 shading = texelFetch(gBufferNormal, pixel, 0);
  vec4 albedo = texelFetch(gBufferAlbedo, pixel, 0);
  return Surface(albedo.rgb, decodeNormal(shading.xy), shading.z, max(shading.w, 0.0),
                 texelFetch(gBufferEmissive, pixel, 0).rgb / view.exposure, 1.0, albedo.a, shading.w < 0.0);
}
