// The vector types of a kernel, which Highway compiles once for each target. Kernels use only correctly rounded
// operations, never fuse a multiply with an add and never reorder a sum, so every target gives the same bits.
#if defined(FRAMEPLAN_KERNELS_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FRAMEPLAN_KERNELS_VECTORS_INL_H
#undef FRAMEPLAN_KERNELS_VECTORS_INL_H
#else
#define FRAMEPLAN_KERNELS_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include "kernels/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace frameplan::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kMostLanes>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Words = hn::Vec<WordTag>;
using Mask = hn::Mask<FloatTag>;

inline constexpr size_t kLanes = hn::MaxLanes(FloatTag());

HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(FloatTag(), from); }
HWY_INLINE Words load(const uint32_t* from) { return hn::LoadU(WordTag(), from); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, FloatTag(), to); }
HWY_INLINE void store(Words values, uint32_t* to) { hn::StoreU(values, WordTag(), to); }

HWY_INLINE Mask isSet(Words values) { return hn::RebindMask(FloatTag(), values != hn::Zero(WordTag())); }
HWY_INLINE Words keepWhere(Mask mask, Words values) {
  return hn::IfThenElseZero(hn::RebindMask(WordTag(), mask), values);
}
HWY_INLINE Words oneWhere(Mask mask) { return keepWhere(mask, hn::Set(WordTag(), 1)); }

// Targets' own Min and Max differ for NaN, and for zeros of opposite signs.
HWY_INLINE Floats larger(Floats a, Floats b) { return hn::IfThenElse(a > b, a, b); }
HWY_INLINE Floats smaller(Floats a, Floats b) { return hn::IfThenElse(a < b, a, b); }

}  // namespace frameplan::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
