#include <frameplan/color.glsl>
#include <frameplan/image-pass.glsl>

uniform texture2D source;
// Above 0 at the first level, where it keeps a single bright pixel from flickering as a large blot.
layout(push_constant) uniform Constants { float highlightDamping; };

// A tent of nine bilinear taps, which covers 5 x 5 source texels.
vec4 shadeTexel(ivec2 texel) {
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < 9; tap++) {
    vec2 offset = vec2(tap % 3 - 1, tap / 3 - 1);
    vec2 uv = (vec2(texel) + 0.5 + 0.75 * offset) / vec2(imageSize(result));
    vec3 color = textureLod(sampler2D(source, LINEAR_CLAMP), uv, 0.0).rgb;
    sum += vec4(color, 1.0) * ((2.0 - abs(offset.x)) * (2.0 - abs(offset.y)) / (1.0 + highlightDamping * luminanceOf(color)));
  }
  return sum / sum.a;
}
