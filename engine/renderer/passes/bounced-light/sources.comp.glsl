// The lit picture at a quarter of its size. Sparse samples of this find a thin neon tube with far less noise.
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>

uniform texture2D lit;

// The mean of the surfaces, without the background.
vec4 shadeTexel(ivec2 texel) {
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < 16; tap++) {
    ivec2 pixel = clampToPicture(texel * 4 + ivec2(tap % 4, tap / 4));
    if (loadDepth(pixel) > 0.0) sum += vec4(texelFetch(lit, pixel, 0).rgb, 1.0);
  }
  return sum / max(sum.a, 1.0);
}
