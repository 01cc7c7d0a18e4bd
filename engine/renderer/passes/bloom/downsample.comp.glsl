// Builds the mip chain for bloom with no threshold, as in Jimenez, "Next Generation Post Processing in Call of Duty:
// Advanced Warfare", 2014, but with a tent filter in place of the 13-tap one.
#include <frameplan/color.glsl>
#include <frameplan/image-pass.glsl>

uniform texture2D source;
// Above 0 for the first mip, where luma weighting (a Karis average) keeps one bright pixel from flickering.
layout(push_constant) uniform Constants { float highlightDamping; };

// A tent filter of nine bilinear taps, which covers 5 x 5 source texels.
vec4 shadeTexel(ivec2 texel) {
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int tap = 0; tap < 9; tap++) {
    vec2 offset = vec2(tap % 3 - 1, tap / 3 - 1);
    vec2 uv = (vec2(texel) + 0.5 + 0.75 * offset) / vec2(imageSize(result));
    vec4 color = textureLod(sampler2D(source, LINEAR_CLAMP), uv, 0.0);
    float weight = (2.0 - abs(offset.x)) * (2.0 - abs(offset.y)) / (1.0 + highlightDamping * luminanceOf(color.rgb));
    sum += color * weight;
    total += weight;
  }
  return sum / total;
}
