// A bilateral filter of 4 x 4 taps. With a `stride` of 1 it averages the 16 slices around a texel, and with more it
// smooths what noise that leaves.
#include <frameplan/image-pass.glsl>
#include <frameplan/likeness.glsl>

uniform texture2D source;
layout(push_constant) uniform Constants { int stride; };

vec4 shadeTexel(ivec2 texel) {
  float depth = loadDepth(texel * 2);
  if (depth == 0.0) return vec4(0.0);
  Plane plane = planeAt(texel * 2, depth, 0.0);
  ivec2 last = textureSize(source, 0) - 1;
  // An even number of taps cannot be centred, so the two passes lean opposite ways.
  ivec2 corner = texel - (stride == 1 ? 2 : 3 * stride / 2);
  // The first moves in from the picture's edges, so that it has every slice.
  if (stride == 1) corner = max(min(corner, last - 3), 0);
  // Where no tap is alike, the texel keeps its own value.
  float total = stride == 1 ? 0.0 : 0.05;
  vec4 sum = texelFetch(source, texel, 0) * total;
  for (int tap = 0; tap < 16; tap++) {
    ivec2 other = clamp(corner + ivec2(tap % 4, tap / 4) * stride, ivec2(0), last);
    float weight = likenessOf(plane, other * 2);
    sum += texelFetch(source, other, 0) * weight;
    total += weight;
  }
  return sum / total;
}
