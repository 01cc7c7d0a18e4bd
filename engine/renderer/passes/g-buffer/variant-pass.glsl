// Finds a thread's work in the dispatch of one material variant. Include draw-table.glsl before it.
#include "tile-pass.glsl"

// Returns false if the thread has no pixel, or if another variant shows there.
bool findVariantPixel(out ivec2 pixel, out Draw draw) {
  if (!findPixel(pixel)) return false;
  uint drawIndex = texelFetch(drawIndices, pixel, 0).r;
  if (drawIndex == kNoId) return false;
  draw = loadDraw(drawIndex);
  return draw.flags >> kVariantShift == variant;
}
