#include "kernels/frustum-tests.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/frustum-tests.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace frameplan::kernels::HWY_NAMESPACE {

// Each lane has a plane. The spare lanes' planes are zeros, which every box is inside.
size_t testCellBoxes(const WorldObjects& world, const View& view, const Partition& partition, TouchedCell* touched) {
  std::array<std::array<float, kMostLanes>, 4> planes{};
  for (size_t word = 0; word < kPlaneWords; ++word) planes[word % 4][word / 4] = view.planes[word];
  const float smallestRadius = view.smallestRadius;
  size_t count = 0;
  for (uint32_t cell = partition.first; cell < world.cellCount; cell += partition.stride) {
    const float* const box = &world.bounds[cell * kBoundsWords];
    if (box[6] == 0 || box[6] < smallestRadius) continue;
    bool touches = true;
    bool isInside = true;
    for (size_t plane = 0; plane < kPlaneWords / 4; plane += kLanes) {
      Floats nearest = load(&planes[3][plane]);
      Floats farthest = nearest;
      for (size_t axis = 0; axis < 3; ++axis) {
        const Floats low = load(&planes[axis][plane]) * splat(box[axis]);
        const Floats high = load(&planes[axis][plane]) * splat(box[3 + axis]);
        nearest = nearest + smaller(low, high);
        farthest = farthest + larger(low, high);
      }
      touches &= hn::AllTrue(FloatTag(), farthest >= splat(0));
      isInside &= hn::AllFalse(FloatTag(), nearest < splat(0));
    }
    touched[count] = {cell, isInside};
    count += touches ? 1 : 0;
  }
  return count;
}

size_t testCell(const View& view, const float* sphere, size_t count, bool isInside, Visibility& visibility) {
  const auto planes = view.planes;
  const size_t planeWords = isInside ? 0 : kPlaneWords;
  size_t seen = 0;
  for (size_t row = 0; row < count; row += kLanes) {
    Floats x, y, z, radius;
    hn::LoadInterleaved4(FloatTag(), sphere + row * 4, x, y, z, radius);
    Mask isSeen = hn::And(hn::FirstN(FloatTag(), count - row), radius >= splat(view.smallestRadius));
    for (size_t at = 0; at < planeWords; at += 4) {
      const Floats distance =
          splat(planes[at]) * x + splat(planes[at + 1]) * y + splat(planes[at + 2]) * z + splat(planes[at + 3]);
      isSeen = hn::And(isSeen, distance >= hn::Neg(radius));
    }
    seen += hn::CountTrue(FloatTag(), isSeen);
    store(oneWhere(isSeen), &visibility.isSeen[row]);
    x = x - splat(view.eye[0]);
    y = y - splat(view.eye[1]);
    z = z - splat(view.eye[2]);
    store((x * x + y * y + z * z) * splat(view.lodScale) + splat(view.lodOffset), &visibility.distanceSquared[row]);
    store(radius * radius, &visibility.radiusSquared[row]);
  }
  return seen;
}

}  // namespace frameplan::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace frameplan::kernels {

HWY_EXPORT(testCellBoxes);
HWY_EXPORT(testCell);

size_t testBoxes(const WorldObjects& world, const View& view, const Partition& partition, TouchedCell* touched) {
  return HWY_DYNAMIC_DISPATCH(testCellBoxes)(world, view, partition, touched);
}

size_t testSpheres(const View& view, const float* sphere, size_t count, bool isInside, Visibility& visibility) {
  return HWY_DYNAMIC_DISPATCH(testCell)(view, sphere, count, isInside, visibility);
}

}  // namespace frameplan::kernels
#endif
