// What a pixel's colour does not tell:
// - x, y: the shares of its luminance that are unlit, and that are additive
// - z: how much blended layers show there, by amountOf
// - w: how fast they move against what is opaque, in pixels a frame
// Anti-aliasing averages the shares, and gives the tone map a texture with the same x and y.
#include <frameplan/g-buffer.glsl>

uniform texture2D traits;

// One number that any edge or pattern changes.
float amountOf(float luminance, float alpha) {
  return 0.5 * alpha + luminance / (1.0 + luminance);
}

// With no texture, nothing is blended.
vec4 loadTraits(ivec2 pixel, bool hasTexture) {
  if (hasTexture) return texelFetch(traits, pixel, 0);
  return vec4(isUnlit(pixel), 0.0, 0.0, 0.0);
}
