#include "kernels/sphere-test.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sphere-test.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace frameplan::kernels::HWY_NAMESPACE {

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

HWY_EXPORT(testCell);

size_t testSpheres(const View& view, const float* sphere, size_t count, bool isInside, Visibility& visibility) {
  return HWY_DYNAMIC_DISPATCH(testCell)(view, sphere, count, isInside, visibility);
}

}  // namespace frameplan::kernels
#endif
