// Smooths the noise of shadow.comp.glsl over 5 x 5 texels, in nine bilinear taps.
#include <frameplan/image-pass.glsl>

uniform texture2D source;

vec4 shadeTexel(ivec2 texel) {
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < 9; tap++) {
    vec2 offset = vec2(tap % 3, tap / 3) - 1.0, weights = 0.4 - 0.1 * abs(offset);
    vec2 uv = (vec2(texel) + 0.5 + offset * 1.4) / vec2(imageSize(result));
    sum += textureLod(sampler2D(source, LINEAR_CLAMP), uv, 0.0) * (weights.x * weights.y);
  }
  return sum;
}
