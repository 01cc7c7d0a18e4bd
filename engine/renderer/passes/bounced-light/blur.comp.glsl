// A bilateral filter of 4 x 4 taps, at a quarter of the picture's size. Over the traced texels it averages the 16 slices
// around a point. Over its own result it reaches wider, and smooths what noise that leaves.
#include <frameplan/image-pass.glsl>
#include <frameplan/likeness.glsl>

uniform texture2D source;
// The pixels from one texel of the source to the next.
layout(push_constant) uniform Constants { int spacing; };

vec4 shadeTexel(ivec2 texel) {
  float depth = loadDepth(texel * 4);
  if (depth == 0.0) return vec4(0.0);
  Plane plane = planeAt(texel * 4, depth, 0.0);
  bool isFirst = spacing == 2;
  ivec2 own = isFirst ? texel * 2 : texel, last = textureSize(source, 0) - 1;
  // The first moves in from the picture's edges, so that it has every slice.
  ivec2 corner = isFirst ? max(min(own - 2, last - 3), 0) : own - 3;
  // Where no tap is alike, the texel keeps its own value.
  float total = isFirst ? 0.0 : 1.0;
  vec4 sum = texelFetch(source, own, 0) * total;
  for (int tap = 0; tap < 16; tap++) {
    ivec2 other = clamp(corner + ivec2(tap % 4, tap / 4) * (isFirst ? 1 : 2), ivec2(0), last);
    float weight = likenessOf(plane, other * spacing);
    sum += texelFetch(source, other, 0) * weight;
    total += weight;
  }
  return sum / total;
}
