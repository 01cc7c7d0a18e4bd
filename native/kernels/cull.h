#pragma once

#include <array>
#include <vector>

#include "kernels/world.h"

namespace frameplan::kernels {

struct View {
  std::array<float, kPlaneWords> planes;
  std::array<float, 3> eye;
  // Levels of detail are chosen by `lodScale` times the squared distance from the eye, plus `lodOffset`.
  float lodScale;
  float lodOffset;
  // An object is drawn if its own mask shares a bit with this one.
  uint32_t layers;
  // It leaves out the objects that cast no shadow.
  bool isShadowMap;
  float smallestRadius;
  // For each material. One that is `keyCount` or more is not drawn in this view.
  std::span<const uint32_t> pipelineKeys;
  uint32_t keyCount;
  // For each mesh.
  std::span<const uint32_t> coarser;
  std::span<const float> lodLimit;
  std::span<const float> lastLimit;
};

// One job's share of the cells (`first`, `first + stride` and so on), and its output buffers.
struct Partition {
  uint32_t first;
  uint32_t stride;
  std::span<uint32_t> instances;
  std::span<uint32_t> draws;
  // Receives the draw count and the instance count.
  std::span<uint32_t> counts;
};

// A cell whose box touches the frustum.
struct TouchedCell {
  uint32_t index;
  // A bit for each plane that cuts the box. 0 if the box is inside.
  uint32_t crossedPlanes;
};

// Frustum culling, LOD selection and instance batching. Each thread keeps one, to reuse its scratch memory.
class Culler {
 public:
  void run(const WorldObjects& world, const View& view, const Partition& partition);

 private:
  // Consecutive objects of one draw.
  struct Run {
    uint32_t first;
    uint32_t count;
    // (pipelineKey * 2 + mirrored) * meshCount + mesh
    uint32_t key;
  };

  void cullCell(const WorldObjects& world, const View& view, const TouchedCell& cell);
  void batch(uint32_t meshCount, const Partition& partition);

  std::vector<TouchedCell> cells_;
  std::vector<Run> runs_;
  size_t runCount_ = 0;
  // For each key, its instance count and a bit that is set if the count is not 0. Both are all zeros between calls.
  std::vector<uint32_t> keyCounts_;
  std::vector<uint64_t> keyBits_;
};

struct LightView {
  std::array<float, kPlaneWords> planes;
  uint32_t layers;
  // For the lights whose range follows the exposure: a factor, and then a lower limit.
  float rangeScale;
  float leastRange;
};

// Copies the records of the lights that intersect the frustum, in order, each with its index. Returns their count.
uint32_t cullLights(const WorldLights& world, const LightView& view, std::span<float> records);

}  // namespace frameplan::kernels
