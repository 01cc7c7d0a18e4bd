#pragma once

#include "kernels/cull.h"
#include "kernels/lanes.h"

namespace frameplan::kernels {

struct Visibility {
  // 0 or 1.
  Lanes<uint32_t> isSeen;
  Lanes<float> distanceSquared;
  Lanes<float> radiusSquared;
};

// Tests the boxes of a partition's cells, and returns how many it wrote to `touched`, which has room for all.
size_t testBoxes(const WorldObjects& world, const View& view, const Partition& partition, TouchedCell* touched);

// Tests the first `count` of a whole cell's spheres, and returns how many are visible. With `isInside` they are known
// to touch the frustum.
size_t testSpheres(const View& view, const float* sphere, size_t count, bool isInside, Visibility& visibility);

}  // namespace frameplan::kernels
