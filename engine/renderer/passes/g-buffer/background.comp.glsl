// Zeros the G-buffer where no surface is, since filters read across edges.
#include "tile-pass.glsl"

void main() {
  ivec2 pixel;
  if (!findPixel(pixel) || texelFetch(drawIndices, pixel, 0).r != kNoId) return;
  imageStore(albedo, pixel, vec4(0.0));
  imageStore(shading, pixel, vec4(0.0));
  imageStore(emissive, pixel, vec4(0.0));
}
