// Places a cell's bounding spheres in the world, and writes its record for the GPU, which expand.comp.glsl reads.
//
// A record's parts come in the order of how often they change, so that a move sends only the first few:
//   position    all x, all y, then all z. An x with every bit set marks a row that is not drawn.
//   rotation    a quaternion a row, and
//   scale       three factors a row; or in place of both, each of a basis's nine elements for all rows
//   the rest    all material words, all packed tints, then two floats of data a row
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "kernels/transform.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transform-objects.cpp"
#include <hwy/foreach_target.h>

#include "kernels/placement-inl.h"

HWY_BEFORE_NAMESPACE();
namespace frameplan::kernels::HWY_NAMESPACE {
namespace {

constexpr uint32_t kNoRow = UINT32_MAX;

bool areAllEqual(const uint32_t* values, size_t count) {
  const uint32_t first = values[0];
  Words differences = hn::Zero(WordTag());
  size_t row = 0;
  for (; row + kLanes <= count; row += kLanes) {
    differences = hn::Or(differences, hn::Xor(load(values + row), hn::Set(WordTag(), first)));
  }
  for (; row < count; ++row) {
    if (values[row] != first) return false;
  }
  return hn::AllFalse(FloatTag(), isSet(differences));
}

bool areAllSet(const uint32_t* values, size_t count) { return std::count(values, values + count, 0U) == 0; }

uint32_t liveRowOf(uint32_t id, std::span<const uint32_t> ids) {
  const uint32_t row = id & ((1U << layout::kRowBits) - 1);
  return row < ids.size() && ids[row] == id ? row : kNoRow;
}

uint32_t toId(double value) { return value >= 0 && value <= UINT32_MAX ? static_cast<uint32_t>(value) : kNoRow; }

HWY_INLINE Words tenBits(Floats values) {
  const Floats rounded = smaller(larger(values, splat(0)), splat(1)) * splat(1023) + splat(0.5F);
  return hn::BitCast(WordTag(), hn::ConvertTo(hn::RebindToSigned<FloatTag>(), rounded));
}

// A span's rows of one column, in whole vectors. A group's last rows are copied, since the column may end with them.
template <class Value, size_t kWidth>
class PaddedRows {
 public:
  PaddedRows(std::span<const Value> column, const Span& span) : rows_(&column[size_t{span.firstRow} * kWidth]) {
    if (span.count % kMostLanes == 0) return;
    Value* const end = std::copy_n(rows_, span.count * kWidth, copy_.data());
    std::fill(end, copy_.data() + paddedRows(span.count) * kWidth, Value{});
    rows_ = copy_.data();
  }

  [[nodiscard]] const Value* at(size_t row) const { return rows_ + row * kWidth; }

 private:
  const Value* rows_;
  std::array<Value, layout::kCellRows * kWidth> copy_;
};

// Whether a move can take the scale from its cell, and leave that column in memory.
bool keepsSharedScale(const WorldObjects& world, const Span& span) {
  return span.change < Change::kScale && !std::isnan(world.sharedScale[size_t{span.cell} * 3]);
}

// What every transform reads and writes, for `count` rows of a span.
HWY_INLINE void prefetchPlacement(const ObjectRows& rows, const WorldObjects& world, const Span& span, size_t first,
                                  size_t count) {
  const size_t row = span.firstRow + first;
  prefetch(&rows.position[row * 3], count * 3);
  if (rows.basis.empty()) {
    prefetch(&rows.rotation[row * 4], count * 4);
    if (!keepsSharedScale(world, span)) prefetch(&rows.scale[row * 3], count * 3);
  } else {
    prefetch(&rows.basis[row * 9], count * 9);
  }
  prefetch(&world.sphere[(size_t{span.cell} * layout::kCellRows + first) * 4], count * 4);
}

// The working data for transforming one span into a world cell. It fits in the L1 cache.
class ObjectCell {
 public:
  ObjectCell(const ObjectRows& rows, const Library& library, const Span& span, const WorldObjects& world)
      : rows_(rows),
        library_(library),
        world_(world),
        span_(span),
        first_(size_t{span.cell} * layout::kCellRows),
        hasBasis_(!rows.basis.empty() || !rows.parts.empty()),
        recordWords_(hasBasis_ ? layout::kObjectWords : layout::kCompactWords),
        isMove_(span.change != Change::kEverything && world.recordWords[span.cell] == recordWords_ &&
                world.count[span.cell] == span.count),
        isUniformMove_(isMove_ && world.isUniform[span.cell] != 0),
        keepsMeshes_(isUniformMove_ || (isMove_ && areAllSet(&world.mesh[first_], span.count))) {}

  // Returns the number of words written. The rows of `next` are prefetched meanwhile.
  size_t transform(const Span& next, float* record) {
    prefetchOtherColumns();
    findMeshes();
    narrowPositions();
    if (hasBasis_) {
      placeSpheres<true>(next);
    } else {
      placeSpheres<false>(next);
    }
    storeColumns();
    const auto words = static_cast<uint32_t>(writeRecord(record) - record);
    world_.recordWords[span_.cell] = recordWords_;
    world_.sentWords[span_.cell] = words;
    return words;
  }

 private:
  template <class Value>
  void prefetchColumn(std::span<const Value> column, size_t width) const {
    prefetch(&column[span_.firstRow * width], span_.count * width);
  }

  // Prefetches columns together. The loops below read a few at a time, so their cache misses would not overlap.
  void prefetchOtherColumns() const {
    if (keepsMeshes_) return;
    for (const auto column : {rows_.mesh, rows_.material, rows_.alive, rows_.visible}) prefetchColumn(column, 1);
    if (isMove_) return;
    prefetchColumn(rows_.layers, 1);
    prefetchColumn(rows_.castShadow, 1);
    prefetchColumn(rows_.tint, 3);
    prefetchColumn(rows_.tintAlpha, 1);
    prefetchColumn(rows_.data, 2);
  }

  void setMesh(size_t row, uint32_t mesh) {
    mesh_[row] = mesh;
    poses_ |= library_.meshPose[mesh];
    std::copy_n(&library_.meshSphere[size_t{mesh} * 4], 4, &meshSphere_[row * 4]);
  }

  // If either the mesh or the material was disposed of, both become row 0 and nothing is drawn.
  void lookUp(size_t row, uint32_t meshId, uint32_t materialId) {
    uint32_t mesh = liveRowOf(meshId, library_.meshIds);
    uint32_t material = liveRowOf(materialId, library_.materialIds);
    if (mesh == kNoRow || material == kNoRow) mesh = material = 0;
    material_[row] = material;
    setMesh(row, mesh);
  }

  void findMeshes() {
    const size_t count = span_.count;
    const uint32_t* const meshIds = &rows_.mesh[span_.firstRow];
    const uint32_t* const materialIds = &rows_.material[span_.firstRow];
    if (keepsMeshes_) {
      hasOneMesh_ = isUniformMove_;
      for (size_t row = 0; row < (hasOneMesh_ ? 1 : paddedRows(count)); ++row) {
        const uint32_t mesh = world_.mesh[first_ + std::min(row, count - 1)];
        setMesh(row, mesh < library_.meshIds.size() ? mesh : 0);
      }
    } else if (!rows_.parts.empty()) {
      const double* const part = &rows_.parts[size_t{span_.item} * layout::kPartWords];
      lookUp(0, toId(part[12]), toId(part[13]));
    } else if (areAllEqual(meshIds, count) && areAllEqual(materialIds, count)) {
      lookUp(0, meshIds[0], materialIds[0]);
    } else {
      hasOneMesh_ = false;
      for (size_t row = 0; row < count; ++row) lookUp(row, meshIds[row], materialIds[row]);
      for (size_t row = count; row < paddedRows(count); ++row) setMesh(row, mesh_[0]);
    }
    if (hasOneMesh_) mesh_.fill(uint32_t{mesh_[0]});
    if (hasOneMesh_ && !isUniformMove_) material_.fill(uint32_t{material_[0]});

    if (keepsMeshes_) {
      isShown_.fill(1);
    } else {
      const PaddedRows<uint32_t, 1> alive(rows_.alive, span_);
      const PaddedRows<uint32_t, 1> visible(rows_.visible, span_);
      for (size_t row = 0; row < paddedRows(count); row += kLanes) {
        store(keepWhere(isSet(load(alive.at(row))), load(visible.at(row))), &isShown_[row]);
      }
    }
    std::fill(isShown_.data() + count, isShown_.data() + paddedRows(count), 0);
  }

  // Subtracts the origin in doubles. Three vectors hold a whole number of rows, so the origin's pattern repeats.
  void narrowPositions() {
    using DoubleTag = hn::CappedTag<double, kMostLanes / 2>;
    constexpr size_t kStep = hn::MaxLanes(DoubleTag());
    const hn::Rebind<float, DoubleTag> narrow;
    std::array<double, kStep * 3> origin;
    for (size_t word = 0; word < origin.size(); ++word) origin[word] = rows_.origin[word % 3];
    const PaddedRows<double, 3> position(rows_.position, span_);
    for (size_t row = 0; row < paddedRows(span_.count); row += kStep) {
      for (size_t word = 0; word < origin.size(); word += kStep) {
        const auto relative = hn::LoadU(DoubleTag(), position.at(row) + word) - hn::LoadU(DoubleTag(), &origin[word]);
        hn::StoreU(hn::DemoteTo(narrow, relative), narrow, &relative_[row * 3 + word]);
      }
    }
  }

  void transposeBasis() {
    const float* const basis = &rows_.basis[size_t{span_.firstRow} * 9];
    for (size_t row = 0; row < paddedRows(span_.count); ++row) {
      for (size_t word = 0; word < 9; ++word) basis_[word][row] = row < span_.count ? basis[row * 9 + word] : 0;
    }
  }

  [[nodiscard]] std::array<float, 12> partMatrix() const {
    std::array<float, 12> part{};
    for (size_t word = 0; word < part.size() && !rows_.parts.empty(); ++word) {
      part[word] = static_cast<float>(rows_.parts[size_t{span_.item} * layout::kPartWords + word]);
    }
    return part;
  }

  HWY_INLINE void placeSphere(size_t row, const Matrix& matrix, Floats stretch, Sphere& sphere) const {
    Floats x = splat(meshSphere_[0]);
    Floats y = splat(meshSphere_[1]);
    Floats z = splat(meshSphere_[2]);
    Floats radius = splat(meshSphere_[3]);
    if (!hasOneMesh_) hn::LoadInterleaved4(FloatTag(), &meshSphere_[row * 4], x, y, z, radius);
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto& line = matrix.at[axis];
      sphere.centre[axis] = line[3] + line[0] * x + line[1] * y + line[2] * z;
    }
    sphere.radius = radius * stretch;
  }

  void findSharedScale(const float* scales) const {
    float* const shared = &world_.sharedScale[size_t{span_.cell} * 3];
    std::copy_n(scales, 3, shared);
    const bool differ = !std::equal(scales + 3, scales + size_t{span_.count} * 3, scales);
    if (differ) shared[0] = std::numeric_limits<float>::quiet_NaN();
  }

  template <bool kHasBasis>
  void placeSpheres(const Span& next) {
    const bool hasOwnBasis = kHasBasis && !rows_.basis.empty();
    if (hasOwnBasis) transposeBasis();
    const std::array<float, 12> part = partMatrix();
    const PaddedRows<float, 4> rotation(rows_.rotation, span_);
    const PaddedRows<float, 3> scales(rows_.scale, span_);
    const bool keepsScale = isMove_ && keepsSharedScale(world_, span_);
    if (!keepsScale) findSharedScale(scales.at(0));
    const float* const sharedScale = &world_.sharedScale[size_t{span_.cell} * 3];
    float* const spheres = &world_.sphere[first_ * 4];
    const Floats above = splat(kInfinity);
    const Floats below = splat(-kInfinity);
    Bounds bounds{{above, above, above}, {below, below, below}, splat(0), above};

    for (size_t row = 0, end = paddedRows(span_.count); row < end; row += kLanes) {
      if (row % kMostLanes == 0 && row + kMostLanes <= next.count)
        prefetchPlacement(rows_, world_, next, row, kMostLanes);
      Matrix matrix;
      Floats scale[3];
      hn::LoadInterleaved3(FloatTag(), &relative_[row * 3], matrix.at[0][3], matrix.at[1][3], matrix.at[2][3]);
      if (hasOwnBasis) {
        for (size_t word = 0; word < 9; ++word) matrix.at[word / 3][word % 3] = load(&basis_[word][row]);
      } else {
        for (size_t axis = 0; axis < 3; ++axis) scale[axis] = splat(sharedScale[axis]);
        if (!keepsScale) hn::LoadInterleaved3(FloatTag(), scales.at(row), scale[0], scale[1], scale[2]);
        setRotation(rotation.at(row), scale, matrix);
      }

      Sphere sphere;
      if constexpr (kHasBasis) {
        if (!rows_.parts.empty()) appendPart(part, matrix);
        placeSphere(row, matrix, largestStretch(matrix), sphere);
      } else {
        placeSphere(row, matrix, larger(larger(hn::Abs(scale[0]), hn::Abs(scale[1])), hn::Abs(scale[2])), sphere);
      }
      const Floats volume = kHasBasis ? determinant(matrix) : scale[0] * scale[1] * scale[2];

      // Rows that are left out get fixed values, since the bits of a computed NaN depend on the target.
      const Mask isKept = hn::And(isSet(load(&isShown_[row])), isFinite(sphere));
      const Floats leftOut = hn::BitCast(FloatTag(), hn::Set(WordTag(), UINT32_MAX));
      for (size_t axis = 0; axis < 3; ++axis) {
        sphere.centre[axis] = hn::IfThenElseZero(isKept, sphere.centre[axis]);
        store(hn::IfThenElse(isKept, matrix.at[axis][3], leftOut), &position_[axis][row]);
      }
      for (size_t word = 0; kHasBasis && word < 9; ++word) {
        store(hn::IfThenElseZero(isKept, matrix.at[word / 3][word % 3]), &basis_[word][row]);
      }
      sphere.radius = hn::IfThenElseZero(isKept, sphere.radius);
      const auto& [x, y, z] = sphere.centre;
      hn::StoreInterleaved4(x, y, z, sphere.radius, FloatTag(), spheres + row * 4);
      const Words mesh = keepWhere(isKept, load(&mesh_[row]));
      store(mesh, &mesh_[row]);
      store(oneWhere(hn::And(isKept, volume < splat(0))), &mirrored_[row]);
      include(sphere, isSet(mesh), bounds);
    }

    float* const box = &world_.bounds[span_.cell * kBoundsWords];
    for (size_t axis = 0; axis < 3; ++axis) {
      box[axis] = least(bounds.low[axis]);
      box[3 + axis] = most(bounds.high[axis]);
    }
    box[6] = most(bounds.largestRadius);
    box[7] = least(bounds.smallestRadius);
  }

  void storeColumns() const {
    const size_t count = span_.count;
    const bool isOneMesh = mesh_[0] != 0 && areAllEqual(mesh_.data(), count) && areAllEqual(mirrored_.data(), count);
    if (isUniformMove_ && isOneMesh && mirrored_[0] == world_.mirrored[first_]) return;
    std::copy_n(mesh_.begin(), count, &world_.mesh[first_]);
    std::copy_n(mirrored_.begin(), count, &world_.mirrored[first_]);
    if (!isMove_) {
      std::copy_n(material_.begin(), count, &world_.material[first_]);
      std::copy_n(&rows_.layers[span_.firstRow], count, &world_.layers[first_]);
      std::copy_n(&rows_.castShadow[span_.firstRow], count, &world_.castShadow[first_]);
    }
    world_.count[span_.cell] = span_.count;
    world_.hasPoses[span_.cell] = poses_ == 0 ? 0 : 1;
    const bool isUniform = isOneMesh && areAllEqual(&world_.material[first_], count) &&
                           areAllEqual(&world_.layers[first_], count) && areAllEqual(&world_.castShadow[first_], count);
    world_.isUniform[span_.cell] = isUniform ? 1 : 0;
  }

  void packTints(Lanes<uint32_t>& packed) const {
    const PaddedRows<float, 3> tint(rows_.tint, span_);
    for (size_t row = 0; row < span_.count; row += kLanes) {
      Floats red, green, blue;
      hn::LoadInterleaved3(FloatTag(), tint.at(row), red, green, blue);
      const Words high = hn::Or(hn::ShiftLeft<10>(tenBits(green)), hn::ShiftLeft<20>(tenBits(blue)));
      store(hn::Or(tenBits(red), high), &packed[row]);
    }
  }

  // `Object.material` of scene.glsl.
  void packMaterials(Lanes<uint32_t>& packed) const {
    const PaddedRows<float, 1> alpha(rows_.tintAlpha, span_);
    const PaddedRows<uint32_t, 1> castShadow(rows_.castShadow, span_);
    for (size_t row = 0; row < span_.count; row += kLanes) {
      const Words transparency = hn::ShiftLeft<layout::kRowBits>(tenBits(splat(1) - load(alpha.at(row))));
      const Words casts = hn::ShiftLeft<30>(oneWhere(isSet(load(castShadow.at(row)))));
      store(hn::Or(load(&material_[row]), hn::Or(transparency, casts)), &packed[row]);
    }
  }

  [[nodiscard]] float* append(float* to, const void* from, size_t wordsEach) const {
    std::memcpy(to, from, span_.count * wordsEach * sizeof(float));
    return to + span_.count * wordsEach;
  }

  // Returns the end of what it wrote.
  [[nodiscard]] float* writeRecord(float* to) const {
    const size_t firstRow = span_.firstRow;
    const Change change = isMove_ ? span_.change : Change::kEverything;
    for (const Lanes<float>& axis : position_) to = append(to, axis.data(), 1);
    if (!hasBasis_) {
      if (change >= Change::kRotation) to = append(to, &rows_.rotation[firstRow * 4], 4);
      if (change >= Change::kScale) to = append(to, &rows_.scale[firstRow * 3], 3);
    } else {
      // Even a move sends the basis, since a row that was left out has none on the GPU.
      for (const Lanes<float>& element : basis_) to = append(to, element.data(), 1);
    }
    if (isMove_) return to;
    Lanes<uint32_t> packed;
    packMaterials(packed);
    to = append(to, packed.data(), 1);
    packTints(packed);
    to = append(to, packed.data(), 1);
    return append(to, &rows_.data[firstRow * 2], 2);
  }

  const ObjectRows& rows_;
  const Library& library_;
  const WorldObjects& world_;
  const Span span_;
  const size_t first_;
  const bool hasBasis_;
  const uint32_t recordWords_;
  // The world and the GPU already have all but the cell's placement.
  const bool isMove_;
  // The world's first row also stands for all the others, so only the placement is read.
  const bool isUniformMove_;
  // Every row is drawn, so the world has their meshes, and nothing need be looked up.
  const bool keepsMeshes_;
  bool hasOneMesh_ = true;
  uint32_t poses_ = 0;
  std::array<float, size_t{layout::kCellRows} * 3> relative_;
  std::array<Lanes<float>, 3> position_;
  Lanes<uint32_t> isShown_;
  Lanes<uint32_t> mesh_;
  Lanes<uint32_t> mirrored_;
  Lanes<uint32_t> material_;
  std::array<float, size_t{layout::kCellRows} * 4> meshSphere_;
  std::array<Lanes<float>, 9> basis_;
};

}  // namespace

void transformCells(const ObjectRows& rows, const Library& library, std::span<const Span> spans,
                    const WorldObjects& world, std::span<float> records) {
  size_t words = 0;
  if (!spans.empty()) prefetchPlacement(rows, world, spans[0], 0, spans[0].count);
  for (size_t index = 0; index < spans.size(); ++index) {
    const Span next = index + 1 < spans.size() ? spans[index + 1] : Span{};
    words += ObjectCell(rows, library, spans[index], world).transform(next, &records[words]);
  }
}

}  // namespace frameplan::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace frameplan::kernels {

HWY_EXPORT(transformCells);

void transformObjects(const ObjectRows& rows, const Library& library, std::span<const Span> spans,
                      const WorldObjects& world, std::span<float> records) {
  HWY_DYNAMIC_DISPATCH(transformCells)(rows, library, spans, world, records);
}

}  // namespace frameplan::kernels
#endif
