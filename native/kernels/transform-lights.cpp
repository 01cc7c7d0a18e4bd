#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/transform.h"
#include "protocol.h"

namespace frameplan::kernels {
namespace {

// The rows of a 3x3 matrix. A quaternion need not be of unit length.
std::array<float, 9> rotationOf(const float* quaternion) {
  const float x = quaternion[0];
  const float y = quaternion[1];
  const float z = quaternion[2];
  const float w = quaternion[3];
  const float twice = 2 / (x * x + y * y + z * z + w * w);
  return {1 - twice * (y * y + z * z), twice * (x * y - z * w),     twice * (x * z + y * w),
          twice * (x * y + z * w),     1 - twice * (x * x + z * z), twice * (y * z - x * w),
          twice * (x * z - y * w),     twice * (y * z + x * w),     1 - twice * (x * x + y * y)};
}

}  // namespace

// Writes `Light` of lights.glsl. A light rotates with its object, but is not scaled.
void transformLights(const LightRows& rows, const Span& span, const WorldLights& world) {
  for (size_t index = 0; index < span.count; ++index) {
    const size_t row = span.firstRow + index;
    const std::array<float, 9> rotation = rotationOf(&rows.rotation[row * 4]);
    const float* const shape = &rows.shapes[(rows.hasShapeForEachRow ? row : span.item) * layout::kLightWords];
    float* const record = &world.record[(size_t{span.cell} * layout::kCellRows + index) * layout::kLightWords];
    float checksum = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      const float* const line = &rotation[axis * 3];
      const auto position = static_cast<float>(rows.position[row * 3 + axis] - rows.origin[axis]);
      record[axis] = position + (line[0] * shape[0] + line[1] * shape[1] + line[2] * shape[2]);
      record[4 + axis] = shape[4 + axis] * rows.color[row * 3 + axis];
      record[8 + axis] = line[0] * shape[8] + line[1] * shape[9] + line[2] * shape[10];
      record[axis * 4 + 3] = shape[axis * 4 + 3];
      checksum += record[axis] + record[4 + axis];
    }
    std::copy(shape + 12, shape + layout::kLightWords, record + 12);
    // A NaN range fails every frustum test.
    if (rows.alive[row] == 0 || rows.visible[row] == 0 || !std::isfinite(checksum)) {
      record[3] = std::numeric_limits<float>::quiet_NaN();
    }
  }
  std::copy_n(&rows.layers[span.firstRow], span.count, &world.layers[size_t{span.cell} * layout::kCellRows]);
  world.count[span.cell] = span.count;
}

}  // namespace frameplan::kernels
