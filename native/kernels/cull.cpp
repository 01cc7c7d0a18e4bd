#include "kernels/cull.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "error.h"
#include "kernels/frustum-tests.h"
#include "kernels/lanes.h"

namespace frameplan::kernels {
namespace {

// Returns the mesh to draw at that distance, or 0 for none. The loop bound guards against a cycle in the LOD chain.
uint32_t levelOfDetail(const View& view, uint32_t mesh, float distanceSquared, float radiusSquared) {
  const size_t meshCount = view.lodLimit.size();
  for (size_t level = 0; level < meshCount && mesh < meshCount; ++level) {
    if (!(distanceSquared > view.lodLimit[mesh] * radiusSquared)) return mesh;
    mesh = view.coarser[mesh];
  }
  return 0;
}

constexpr uint32_t kNotDrawn = UINT32_MAX;

uint32_t keyOf(const WorldObjects& world, const View& view, size_t object, uint32_t mesh) {
  const uint32_t material = world.material[object];
  const uint32_t pipelineKey = material < view.pipelineKeys.size() ? view.pipelineKeys[material] : view.keyCount;
  const auto meshCount = static_cast<uint32_t>(view.lodLimit.size());
  const uint32_t key = (pipelineKey * 2 + (world.mirrored[object] & 1)) * meshCount + mesh;
  const bool isInLayers = (world.layers[object] & view.layers) != 0;
  const bool isWanted = isInLayers && (!view.isShadowMap || world.castShadow[object] != 0);
  return isWanted && mesh != 0 && mesh < meshCount && pipelineKey < view.keyCount ? key : kNotDrawn;
}

// Whether all of the cell's visible objects have the same sort key.
bool hasOneKey(const WorldObjects& world, const View& view, size_t cell) {
  if (world.isUniform[cell] == 0) return false;
  const uint32_t mesh = world.mesh[cell * layout::kCellRows];
  return mesh < view.lodLimit.size() && view.lodLimit[mesh] == std::numeric_limits<float>::infinity();
}

// All its objects go into one draw, so their spheres need not be read.
bool isWhole(const WorldObjects& world, const View& view, const TouchedCell& cell) {
  return cell.crossedPlanes == 0 && world.bounds[cell.index * kBoundsWords + 7] >= view.smallestRadius &&
         hasOneKey(world, view, cell.index);
}

template <class Visit>
void forEachBit(std::span<const uint64_t> words, Visit visit) {
  for (size_t word = 0; word < words.size(); ++word) {
    for (uint64_t bits = words[word]; bits != 0; bits &= bits - 1) {
      visit(static_cast<uint32_t>(word * 64) + static_cast<uint32_t>(std::countr_zero(bits)));
    }
  }
}

// Visits the first row and the length of each run of set bits.
template <class Visit>
void forEachRun(const RowBits& rows, Visit visit) {
  for (uint32_t word = 0; word < rows.size(); ++word) {
    // Adding the lowest bit carries through its run.
    for (uint64_t bits = rows[word]; bits != 0; bits &= bits + (bits & (~bits + 1))) {
      const auto start = static_cast<uint32_t>(std::countr_zero(bits));
      visit(word * 64 + start, static_cast<uint32_t>(std::countr_one(bits >> start)));
    }
  }
}

}  // namespace

// Appends are branchless (write, then add 0 or 1 to the count), because visibility is unpredictable.
void Culler::cullCell(const WorldObjects& world, const View& view, const TouchedCell& cell) {
  const uint32_t first = cell.index * layout::kCellRows;
  const uint32_t count = std::min(uint32_t{world.count[cell.index]}, layout::kCellRows);
  const auto add = [this](const Run& run) {
    runs_[runCount_] = run;
    runCount_ += run.key != kNotDrawn && run.count > 0 ? 1 : 0;
  };
  if (isWhole(world, view, cell)) {
    add({first, count, keyOf(world, view, first, world.mesh[first])});
    return;
  }

  const float* const spheres = &world.sphere[size_t{first} * 4];
  if (hasOneKey(world, view, cell.index)) {
    const uint32_t key = keyOf(world, view, first, world.mesh[first]);
    forEachRun(testSpheres(view, spheres, count, cell.crossedPlanes, nullptr), [&](uint32_t row, uint32_t length) {
      add({first + row, length, key});
    });
    return;
  }

  LodInputs lod;
  const RowBits seen = testSpheres(view, spheres, count, cell.crossedPlanes, &lod);
  if (seen == RowBits{}) return;
  prefetch(&world.material[first], count);
  prefetch(&world.mirrored[first], count);
  prefetch(&world.layers[first], count);
  const uint32_t* const meshes = &world.mesh[first];
  const auto lastMesh = static_cast<uint32_t>(view.lodLimit.size() - 1);
  Lanes<uint32_t> seenRows;
  size_t seenCount = 0;
  forEachBit(seen, [&](uint32_t row) {
    const float limit = view.lastLimit[std::min(uint32_t{meshes[row]}, lastMesh)];
    seenRows[seenCount] = row;
    seenCount += lod.distanceSquared[row] > limit * lod.radiusSquared[row] ? 0 : 1;
  });
  for (const uint32_t row : std::span(seenRows.data(), seenCount)) {
    const uint32_t mesh = levelOfDetail(view, meshes[row], lod.distanceSquared[row], lod.radiusSquared[row]);
    add({first + row, 1, keyOf(world, view, first + row, mesh)});
  }
}

// A counting sort, which is stable, so the instances of a draw keep the scene's order.
void Culler::batch(uint32_t meshCount, const Partition& partition) {
  const auto runs = std::span(runs_).first(runCount_);
  uint32_t* const counts = keyCounts_.data();
  size_t instances = 0;
  for (const Run& run : runs) {
    counts[run.key] += run.count;
    keyBits_[run.key / 64] |= uint64_t{1} << run.key % 64;
    instances += run.count;
  }
  size_t draws = 0;
  for (const uint64_t bits : keyBits_) draws += static_cast<size_t>(std::popcount(bits));

  const bool fits = instances <= partition.instances.size() && draws * layout::kDrawWords <= partition.draws.size();
  if (fits) {
    uint32_t* draw = partition.draws.data();
    uint32_t firstInstance = 0;
    forEachBit(keyBits_, [&](uint32_t key) {
      const uint32_t count = std::exchange(counts[key], firstInstance);
      draw = std::ranges::copy(std::array{key / meshCount, key % meshCount, count}, draw).out;
      firstInstance += count;
    });
    for (const auto [first, count, key] : runs) {
      uint32_t* const place = &partition.instances[counts[key]];
      counts[key] += count;
      std::iota(place, place + count, first);
    }
    partition.counts[0] = static_cast<uint32_t>(draws);
    partition.counts[1] = firstInstance;
  }
  forEachBit(keyBits_, [&](uint32_t key) { counts[key] = 0; });
  std::ranges::fill(keyBits_, 0);
  if (!fits) throw Error(ErrorCode::kBadArgument, "the draw list is too small");
}

void Culler::run(const WorldObjects& world, const View& view, const Partition& partition) {
  const uint64_t keys = uint64_t{view.keyCount} * 2 * view.lodLimit.size();
  if (keys >= kNotDrawn) throw Error(ErrorCode::kBadArgument, "there are too many pairs of pipeline key and mesh");
  if (keyCounts_.size() < keys) keyCounts_.resize(keys);
  keyBits_.resize((keys + 63) / 64);
  runCount_ = 0;

  if (cells_.size() < world.cellCount) cells_.resize(world.cellCount);
  const size_t touched = testBoxes(world, view, partition, cells_.data());
  for (size_t index = 0; index < touched; ++index) {
    if (index + 1 < touched && !isWhole(world, view, cells_[index + 1])) {
      prefetch(&world.sphere[size_t{cells_[index + 1].index} * layout::kCellRows * 4], size_t{layout::kCellRows} * 4);
    }
    const size_t room = runCount_ + layout::kCellRows;
    if (runs_.size() < room) runs_.resize(room * 2);
    cullCell(world, view, cells_[index]);
  }
  batch(static_cast<uint32_t>(view.lodLimit.size()), partition);
}

uint32_t cullLights(const WorldLights& world, const LightView& view, std::span<float> records) {
  // Words of a light's record.
  constexpr size_t kRange = 3;
  constexpr size_t kFollowsExposure = 13;
  constexpr size_t kIndex = 13;
  constexpr size_t kShadow = 14;
  size_t kept = 0;
  for (size_t cell = 0; cell < world.cellCount; ++cell) {
    const size_t count = std::min(uint32_t{world.count[cell]}, layout::kCellRows);
    for (size_t row = 0; row < count; ++row) {
      const float* const light = &world.record[(cell * layout::kCellRows + row) * layout::kLightWords];
      if ((world.layers[cell * layout::kCellRows + row] & view.layers) == 0) continue;
      // In this order, `max` keeps the NaN of a light that is off.
      const float range =
          light[kFollowsExposure] == 0 ? light[kRange] : std::max(light[kRange] * view.rangeScale, view.leastRange);
      if (!touchesSphere(view.planes, light[0], light[1], light[2], range)) continue;
      float* const record = &records[kept++ * layout::kLightWords];
      std::copy_n(light, layout::kLightWords, record);
      record[kRange] = range;
      record[kShadow] = 0;
      record[kIndex] = static_cast<float>(cell * layout::kCellRows + row);
    }
  }
  return static_cast<uint32_t>(kept);
}

}  // namespace frameplan::kernels
