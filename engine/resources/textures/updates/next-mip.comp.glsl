// Halves a mip into a buffer. An sRGB texture cannot be stored to, so a copy follows.
#include <frameplan/color.glsl>
#include "halve.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Constants {
  // In texels.
  uint pitch;
  uint isSrgb;
};
uniform texture2D source;
writeonly buffer Result { uint result[]; };

vec4 loadTexel(ivec2 texel) {
  return texelFetch(source, texel, 0);
}

void main() {
  ivec2 size = textureSize(source, 0), texel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, max(size / 2, 1)))) return;
  vec4 sum = halve(size, texel);
  result[uint(texel.y) * pitch + uint(texel.x)] = packUnorm4x8(vec4(isSrgb != 0u ? encodeSrgb(sum.rgb) : sum.rgb, sum.a));
}
