#include "kernels/stream-copy.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/stream-copy.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace frameplan::kernels::HWY_NAMESPACE {

// Only whole cache lines are streamed.
void streamBytes(uint8_t* to, const uint8_t* from, size_t size) {
  constexpr size_t kLine = 64;
  const hn::CappedTag<uint8_t, kMostLanes * 4> bytes;
  const size_t head = std::min(size, (kLine - reinterpret_cast<uintptr_t>(to) % kLine) % kLine);
  const size_t tail = size - (size - head) % kLine;
  std::memcpy(to, from, head);
  for (size_t at = head; at < tail; at += hn::Lanes(bytes)) hn::Stream(hn::LoadU(bytes, from + at), bytes, to + at);
  std::memcpy(to + tail, from + tail, size - tail);
  hwy::FlushStream();
}

}  // namespace frameplan::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace frameplan::kernels {

HWY_EXPORT(streamBytes);

void streamCopy(void* to, const void* from, size_t size) {
  HWY_DYNAMIC_DISPATCH(streamBytes)(static_cast<uint8_t*>(to), static_cast<const uint8_t*>(from), size);
}

}  // namespace frameplan::kernels
#endif
