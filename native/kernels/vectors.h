// The kernels are plain loops over the rows of a cell, which compilers turn into SIMD. They are built without fused
// multiply-add and never reorder a sum, so every vector width gives the same bits.
#pragma once

#include <array>

#include "protocol.h"

namespace frameplan::kernels {

// One value for each row of a cell. A cache line of padding keeps consecutive Lanes out of the same cache sets.
template <class Value>
struct Lanes : std::array<Value, layout::kCellRows> {
  std::array<char, 64> padding;
};

// Prefetches the whole range. The hardware prefetcher would have to restart at each page boundary.
template <class Value>
void prefetch([[maybe_unused]] const Value* first, [[maybe_unused]] size_t count) {
#if defined(__GNUC__)
  for (size_t at = 0; at < count; at += 64 / sizeof(Value)) __builtin_prefetch(first + at, 0, 2);
#endif
}

#if defined(__GNUC__) && defined(__x86_64__)

// `flatten` inlines all that the kernel calls, and so compiles it a second time.
template <class Kernel>
[[gnu::target("avx2"), gnu::flatten]] void runWithAvx2(const Kernel& kernel) {
  kernel();
}

template <class Kernel>
void runWithWidestVectors(const Kernel& kernel) {
  if (__builtin_cpu_supports("avx2")) {
    runWithAvx2(kernel);
  } else {
    kernel();
  }
}

#else

template <class Kernel>
void runWithWidestVectors(const Kernel& kernel) {
  kernel();
}

#endif

}  // namespace frameplan::kernels
