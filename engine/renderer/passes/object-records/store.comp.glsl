// Copies what was sent of a cell's record over the start of the record that the GPU keeps.
#include "cells.glsl"

readonly buffer Landed { uint landed[]; };
writeonly buffer Records { uint records[]; };

void main() {
  uvec3 entry;
  if (!readEntry(entry)) return;
  uint cell = entry.x, from = entry.y, words = entry.z;
  for (uint word = gl_LocalInvocationID.x; word < words; word += kCellRows)
    records[cell * kCellWords + word] = landed[from + word];
}
