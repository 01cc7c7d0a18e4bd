// Hierarchical depth tests: Greene et al., "Hierarchical Z-Buffer Visibility", 1993.
#include "pyramid-layout.glsl"

uniform texture2D pyramid;

// Whether something nearer than `nearest` covers every pixel from `first` to `last`.
bool isOccluded(ivec2 first, ivec2 last, float nearest) {
  // Interpolation may round a depth to a little nearer than any corner's.
  const float kMargin = 1.0001;
  int side = max(last.x - first.x, last.y - first.y);
  int level = side < 24 ? 0 : side < 160 ? 1 : 2;
  ivec2 corner = pyramidCorner(level, textureSize(pyramid, 0) / ivec2(16, 20));
  first = corner + (first >> (2 + 2 * level));
  last = corner + (last >> (2 + 2 * level));
  ivec2 cell = first;
  while (cell.y <= last.y && texelFetch(pyramid, cell, 0).r > nearest * kMargin)
    cell = cell.x == last.x ? ivec2(first.x, cell.y + 1) : ivec2(cell.x + 1, cell.y);
  return cell.y > last.y;
}
