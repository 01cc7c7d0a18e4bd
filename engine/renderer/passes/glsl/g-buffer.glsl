// The G-buffer layout. Passes read it through loadSurface, so that it can change.
#include "color.glsl"
#include "normal-encoding.glsl"
#include "surface.glsl"
#include "view.glsl"

// The base colour in sRGB, and the occlusion. Shaders cannot store to an sRGB format.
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
  return Surface(decodeSrgb(albedo.rgb), decodeNormal(shading.xy), shading.z, max(shading.w, 0.0),
                 texelFetch(gBufferEmissive, pixel, 0).rgb / view.exposure, 1.0, albedo.a, shading.w < 0.0);
}
