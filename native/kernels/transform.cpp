#include "kernels/transform.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "kernels/vectors.h"

namespace frameplan::kernels {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr uint32_t kNoRow = UINT32_MAX;

bool isFinite(float value) { return std::abs(value) < kInfinity; }
float larger(float a, float b) { return a > b ? a : b; }
float smaller(float a, float b) { return a < b ? a : b; }

// Prefetches all columns together. The loops below read one at a time, so their cache misses would not overlap.
void prefetchRows(const ObjectRows& rows, const Span& span) {
  const auto fetch = [&](auto column, size_t width) { prefetch(&column[span.firstRow * width], span.count * width); };
  fetch(rows.position, 3);
  if (rows.basis.empty()) {
    fetch(rows.rotation, 4);
    fetch(rows.scale, 3);
  } else {
    fetch(rows.basis, 9);
  }
  for (const auto column : {rows.mesh, rows.material, rows.alive, rows.visible, rows.layers}) fetch(column, 1);
  fetch(rows.tint, 3);
  fetch(rows.data, 2);
}

// A 3x4 matrix for each row of a span, as a structure of arrays.
using Matrices = std::array<Lanes<float>, 12>;

// A quaternion need not be of unit length.
void loadRotations(const Placements& rows, const Span& span, Matrices& matrix) {
  const float* const rotation = &rows.rotation[size_t{span.firstRow} * 4];
  for (size_t row = 0; row < span.count; ++row) {
    const float x = rotation[row * 4];
    const float y = rotation[row * 4 + 1];
    const float z = rotation[row * 4 + 2];
    const float w = rotation[row * 4 + 3];
    const float twice = 2 / (x * x + y * y + z * z + w * w);
    matrix[0][row] = 1 - twice * (y * y + z * z);
    matrix[1][row] = twice * (x * y - z * w);
    matrix[2][row] = twice * (x * z + y * w);
    matrix[4][row] = twice * (x * y + z * w);
    matrix[5][row] = 1 - twice * (x * x + z * z);
    matrix[6][row] = twice * (y * z - x * w);
    matrix[8][row] = twice * (x * z - y * w);
    matrix[9][row] = twice * (y * z + x * w);
    matrix[10][row] = 1 - twice * (x * x + y * y);
  }
}

void loadPositions(const Placements& rows, const Span& span, Matrices& matrix) {
  const double* const position = &rows.position[size_t{span.firstRow} * 3];
  for (size_t row = 0; row < span.count; ++row) {
    for (size_t axis = 0; axis < 3; ++axis) {
      matrix[axis * 4 + 3][row] = static_cast<float>(position[row * 3 + axis] - rows.origin[axis]);
    }
  }
}

void loadMatrices(const ObjectRows& rows, const Span& span, Matrices& matrix) {
  loadPositions(rows, span, matrix);
  if (!rows.basis.empty()) {
    const float* const basis = &rows.basis[size_t{span.firstRow} * 9];
    for (size_t row = 0; row < span.count; ++row) {
      for (size_t word = 0; word < 9; ++word) matrix[word + word / 3][row] = basis[row * 9 + word];
    }
    return;
  }
  loadRotations(rows, span, matrix);
  const float* const scale = &rows.scale[size_t{span.firstRow} * 3];
  for (size_t row = 0; row < span.count; ++row) {
    const std::array factors{scale[row * 3], scale[row * 3 + 1], scale[row * 3 + 2]};
    for (size_t word = 0; word < 9; ++word) matrix[word + word / 3][row] *= factors[word % 3];
  }
}

void appendPart(std::span<const double> part, size_t count, Matrices& matrix) {
  std::array<float, 12> by{};
  for (size_t word = 0; word < by.size(); ++word) by[word] = static_cast<float>(part[word]);
  for (size_t line = 0; line < 12; line += 4) {
    for (size_t row = 0; row < count; ++row) {
      const float x = matrix[line][row];
      const float y = matrix[line + 1][row];
      const float z = matrix[line + 2][row];
      for (size_t column = 0; column < 3; ++column) {
        matrix[line + column][row] = x * by[column] + y * by[4 + column] + z * by[8 + column];
      }
      matrix[line + 3][row] += x * by[3] + y * by[7] + z * by[11];
    }
  }
}

uint32_t liveRowOf(uint32_t id, std::span<const uint32_t> ids) {
  const uint32_t row = id & ((1U << layout::kRowBits) - 1);
  return row < ids.size() && ids[row] == id ? row : kNoRow;
}

uint32_t toId(double value) { return value >= 0 && value <= UINT32_MAX ? static_cast<uint32_t>(value) : kNoRow; }

uint32_t tenBits(float value) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and `lround` has no vector form.
  return static_cast<uint32_t>(static_cast<int32_t>(smaller(larger(value, 0), 1) * 1023 + 0.5F));
}

bool areAllEqual(const uint32_t* values, size_t count) {
  uint32_t differences = 0;
  for (size_t row = 0; row < count; ++row) differences |= values[row] ^ values[0];
  return differences == 0;
}

// A pairwise reduction, which vectorizes. A compiler may not reorder a running minimum of floats.
template <class Choose>
float fold(Lanes<float>& lanes, Choose choose) {
  for (size_t half = lanes.size() / 2; half > 0; half /= 2) {
    for (size_t row = 0; row < half; ++row) lanes[row] = choose(lanes[row], lanes[half + row]);
  }
  return lanes[0];
}

// The working data for transforming one span into a world cell. It fits in the L1 cache.
class ObjectCell {
 public:
  ObjectCell(const ObjectRows& rows, const Library& library, const Span& span) : rows_(rows), span_(span) {
    loadMatrices(rows, span, matrix_);
    if (rows.parts.empty()) {
      lookUp(library, &rows.mesh[span.firstRow], &rows.material[span.firstRow]);
    } else {
      const auto part = rows.parts.subspan(size_t{span.item} * layout::kPartWords, layout::kPartWords);
      appendPart(part, span.count, matrix_);
      lookUpForAll(library, toId(part[12]), toId(part[13]));
    }
    placeSpheres();
  }

  void store(const WorldObjects& world) const {
    const size_t first = size_t{span_.cell} * layout::kCellRows;
    const size_t count = span_.count;
    float* const sphere = &world.sphere[first * 4];
    for (size_t row = 0; row < count; ++row) {
      for (size_t word = 0; word < 4; ++word) sphere[row * 4 + word] = sphere_[word][row];
    }
    std::copy_n(mesh_.begin(), count, &world.mesh[first]);
    std::copy_n(material_.begin(), count, &world.material[first]);
    std::copy_n(mirrored_.begin(), count, &world.mirrored[first]);
    std::copy_n(&rows_.layers[span_.firstRow], count, &world.layers[first]);
    world.count[span_.cell] = span_.count;
    world.hasPoses[span_.cell] = poses_ == 0 ? 0 : 1;
    const auto isUniform = [count](const Lanes<uint32_t>& lanes) { return areAllEqual(lanes.data(), count); };
    const bool isOneDraw = mesh_[0] != 0 && isUniform(mesh_) && isUniform(material_) && isUniform(mirrored_);
    world.isUniform[span_.cell] = isOneDraw && areAllEqual(&world.layers[first], count) ? 1 : 0;
    storeBounds(world.bounds.subspan(span_.cell * kBoundsWords, kBoundsWords));
  }

  // Writes `Object` of scene.glsl. Unused rows get a zero matrix, so a new object's first frame has no motion vector.
  void storeRecords(std::span<float> records) const {
    const size_t count = span_.count;
    const float* const tint = &rows_.tint[size_t{span_.firstRow} * 3];
    const float* const data = &rows_.data[size_t{span_.firstRow} * 2];
    Lanes<uint32_t> packedTint;
    for (size_t row = 0; row < count; ++row) {
      packedTint[row] = tenBits(tint[row * 3]) | tenBits(tint[row * 3 + 1]) << 10 | tenBits(tint[row * 3 + 2]) << 20;
    }
    for (size_t row = 0; row < count; ++row) {
      float* const record = &records[row * layout::kObjectWords];
      for (size_t word = 0; word < 12; ++word) record[word] = matrix_[word][row];
      record[12] = std::bit_cast<float>(material_[row]);
      record[13] = std::bit_cast<float>(packedTint[row]);
      record[14] = data[row * 2];
      record[15] = data[row * 2 + 1];
    }
    std::ranges::fill(records.subspan(count * layout::kObjectWords), 0.0F);
  }

 private:
  // If either the mesh or the material was disposed of, both become row 0 and nothing is drawn.
  void lookUpRow(const Library& library, size_t row, uint32_t meshId, uint32_t materialId) {
    uint32_t mesh = liveRowOf(meshId, library.meshIds);
    uint32_t material = liveRowOf(materialId, library.materialIds);
    if (mesh == kNoRow || material == kNoRow) mesh = material = 0;
    mesh_[row] = mesh;
    material_[row] = material;
    poses_ |= library.meshPose[mesh];
    for (size_t word = 0; word < 4; ++word) sphere_[word][row] = library.meshSphere[size_t{mesh} * 4 + word];
  }

  void lookUpForAll(const Library& library, uint32_t meshId, uint32_t materialId) {
    lookUpRow(library, 0, meshId, materialId);
    mesh_.fill(uint32_t{mesh_[0]});
    material_.fill(uint32_t{material_[0]});
    for (Lanes<float>& word : sphere_) word.fill(float{word[0]});
  }

  void lookUp(const Library& library, const uint32_t* meshIds, const uint32_t* materialIds) {
    const size_t count = span_.count;
    if (areAllEqual(meshIds, count) && areAllEqual(materialIds, count)) {
      lookUpForAll(library, meshIds[0], materialIds[0]);
    } else {
      for (size_t row = 0; row < count; ++row) lookUpRow(library, row, meshIds[row], materialIds[row]);
    }
  }

  // An upper bound on how much the matrix scales any length. Without shear it equals the largest scale.
  [[nodiscard]] float largestStretch(size_t row) const {
    const auto dot = [&](size_t a, size_t b) {
      return std::abs(matrix_[a][row] * matrix_[b][row] + matrix_[4 + a][row] * matrix_[4 + b][row] +
                      matrix_[8 + a][row] * matrix_[8 + b][row]);
    };
    const float xy = dot(0, 1);
    const float xz = dot(0, 2);
    const float yz = dot(1, 2);
    return std::sqrt(larger(larger(dot(0, 0) + xy + xz, dot(1, 1) + xy + yz), dot(2, 2) + xz + yz));
  }

  [[nodiscard]] float determinant(size_t row) const {
    const auto at = [&](size_t word) { return matrix_[word][row]; };
    return at(0) * (at(5) * at(10) - at(6) * at(9)) - at(1) * (at(4) * at(10) - at(6) * at(8)) +
           at(2) * (at(4) * at(9) - at(5) * at(8));
  }

  void placeSpheres() {
    const size_t count = span_.count;
    for (size_t row = 0; row < count; ++row) {
      const float x = sphere_[0][row];
      const float y = sphere_[1][row];
      const float z = sphere_[2][row];
      for (size_t axis = 0; axis < 3; ++axis) {
        const auto at = [&](size_t column) { return matrix_[axis * 4 + column][row]; };
        sphere_[axis][row] = at(3) + at(0) * x + at(1) * y + at(2) * z;
      }
      sphere_[3][row] *= largestStretch(row);
      mirrored_[row] = determinant(row) < 0 ? 1 : 0;
    }

    const uint32_t* const alive = &rows_.alive[span_.firstRow];
    const uint32_t* const visible = &rows_.visible[span_.firstRow];
    Lanes<uint32_t> masks;
    uint32_t allAreKept = UINT32_MAX;
    for (size_t row = 0; row < count; ++row) {
      const bool isSound = isFinite(sphere_[0][row] + sphere_[1][row] + sphere_[2][row] + sphere_[3][row]);
      masks[row] = std::min(std::min(alive[row], visible[row]), isSound ? 1U : 0U) == 0 ? 0 : UINT32_MAX;
      allAreKept &= masks[row];
    }
    if (allAreKept != 0) return;
    for (size_t row = 0; row < count; ++row) {
      const uint32_t kept = masks[row];
      mesh_[row] &= kept;
      for (Lanes<float>& word : matrix_) word[row] = std::bit_cast<float>(std::bit_cast<uint32_t>(word[row]) & kept);
    }
  }

  void storeBounds(std::span<float> bounds) const {
    const auto extreme = [this](float none, auto choose, auto valueAt) {
      Lanes<float> lanes;
      const size_t count = span_.count;
      for (size_t row = 0; row < count; ++row) {
        const float value = valueAt(row);
        lanes[row] = mesh_[row] == 0 ? none : value;
      }
      std::fill(lanes.begin() + span_.count, lanes.end(), none);
      return fold(lanes, choose);
    };
    const auto least = [](float a, float b) { return smaller(a, b); };
    const auto most = [](float a, float b) { return larger(a, b); };
    for (size_t axis = 0; axis < 3; ++axis) {
      bounds[axis] = extreme(kInfinity, least, [&](size_t row) { return sphere_[axis][row] - sphere_[3][row]; });
      bounds[3 + axis] = extreme(-kInfinity, most, [&](size_t row) { return sphere_[axis][row] + sphere_[3][row]; });
    }
    bounds[6] = extreme(0, most, [&](size_t row) { return sphere_[3][row]; });
    bounds[7] = extreme(kInfinity, least, [&](size_t row) { return sphere_[3][row]; });
  }

  const ObjectRows& rows_;
  const Span span_;
  uint32_t poses_ = 0;
  Matrices matrix_;
  std::array<Lanes<float>, 4> sphere_;
  Lanes<uint32_t> mesh_;
  Lanes<uint32_t> material_;
  Lanes<uint32_t> mirrored_;
};

// Writes `Light` of lights.glsl. A light rotates with its object, but is not scaled.
void placeLights(const LightRows& rows, const Span& span, const WorldLights& world) {
  Matrices matrix;
  loadRotations(rows, span, matrix);
  loadPositions(rows, span, matrix);
  for (size_t index = 0; index < span.count; ++index) {
    const size_t row = span.firstRow + index;
    const float* const shape = &rows.shapes[(rows.hasShapeForEachRow ? row : span.item) * layout::kLightWords];
    float* const record = &world.record[(size_t{span.cell} * layout::kCellRows + index) * layout::kLightWords];
    float checksum = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto at = [&](size_t column) { return matrix[axis * 4 + column][index]; };
      record[axis] = at(3) + (at(0) * shape[0] + at(1) * shape[1] + at(2) * shape[2]);
      record[4 + axis] = shape[4 + axis] * rows.color[row * 3 + axis];
      record[8 + axis] = at(0) * shape[8] + at(1) * shape[9] + at(2) * shape[10];
      record[axis * 4 + 3] = shape[axis * 4 + 3];
      checksum += record[axis] + record[4 + axis];
    }
    // A NaN range fails every frustum test.
    if (rows.alive[row] == 0 || rows.visible[row] == 0 || !isFinite(checksum)) {
      record[3] = std::numeric_limits<float>::quiet_NaN();
    }
  }
  std::copy_n(&rows.layers[span.firstRow], span.count, &world.layers[size_t{span.cell} * layout::kCellRows]);
  world.count[span.cell] = span.count;
}

}  // namespace

void transformObjects(const ObjectRows& rows, const Library& library, const Span& span, const WorldObjects& world,
                      std::span<float> records) {
  runWithWidestVectors([&] {
    prefetchRows(rows, span);
    const ObjectCell cell(rows, library, span);
    cell.store(world);
    cell.storeRecords(records);
  });
}

void transformLights(const LightRows& rows, const Span& span, const WorldLights& world) {
  runWithWidestVectors([&] { placeLights(rows, span, world); });
}

}  // namespace frameplan::kernels
