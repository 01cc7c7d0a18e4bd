// Expands a cell's record, which native/kernels/transform-objects.cpp lays out, into an Object for each row.
#include <frameplan/scene.glsl>
#include "cells.glsl"

const uint kNotDrawn = 0xffffffffu;

readonly buffer Records { uint records[]; };
writeonly buffer NewObjects { Object newObjects[]; };

float floatAt(uint at) {
  return uintBitsToFloat(records[at]);
}

vec3 vec3At(uint at, uint stride) {
  return vec3(floatAt(at), floatAt(at + stride), floatAt(at + 2 * stride));
}

// Its columns are the matrix's rows. The quaternion need not be of unit length.
mat3 rowsOf(vec4 quaternion, vec3 scale) {
  float x = quaternion.x, y = quaternion.y, z = quaternion.z, w = quaternion.w;
  float twice = 2.0 / dot(quaternion, quaternion);
  return mat3(vec3(1.0 - twice * (y * y + z * z), twice * (x * y - z * w), twice * (x * z + y * w)) * scale,
              vec3(twice * (x * y + z * w), 1.0 - twice * (x * x + z * z), twice * (y * z - x * w)) * scale,
              vec3(twice * (x * z - y * w), twice * (y * z + x * w), 1.0 - twice * (x * x + y * y)) * scale);
}

void main() {
  uvec3 entry;
  if (!readEntry(entry)) return;
  uint cell = entry.x, count = entry.y, recordWords = entry.z;
  uint row = gl_LocalInvocationID.x;
  uint start = cell * kCellWords;

  // A row that is not drawn gets a zero matrix, so a new object's first frame has no motion vector.
  Object object = Object(vec4[3](vec4(0.0), vec4(0.0), vec4(0.0)), 0u, 0u, vec2(0.0));
  if (row < count && records[start + row] != kNotDrawn) {
    vec3 position = vec3At(start + row, count);
    uint turn = start + 3 * count;
    mat3 rows;
    if (recordWords == kObjectWords) {
      uint at = turn + row;
      rows = mat3(vec3At(at, count), vec3At(at + 3 * count, count), vec3At(at + 6 * count, count));
    } else {
      rows = rowsOf(vec4(vec3At(turn + 4 * row, 1), floatAt(turn + 4 * row + 3)), vec3At(turn + 4 * count + 3 * row, 1));
    }
    object.rows = vec4[3](vec4(rows[0], position.x), vec4(rows[1], position.y), vec4(rows[2], position.z));
    uint rest = start + (recordWords - 4) * count;
    object.material = records[rest + row];
    object.tint = records[rest + count + row];
    object.data = vec2(floatAt(rest + 2 * (count + row)), floatAt(rest + 2 * (count + row) + 1));
  }
  newObjects[cell * kCellRows + row] = object;
}
