// Scratch memory and prefetching, for kernels that work on one cell at a time.
#pragma once

#include <hwy/cache_control.h>

#include <array>
#include <cstddef>

#include "protocol.h"

namespace frameplan::kernels {

// The most rows in a vector. Every target works up to a multiple of this, so they all write the same memory.
inline constexpr size_t kMostLanes = 8;

constexpr size_t paddedRows(size_t count) { return (count + kMostLanes - 1) / kMostLanes * kMostLanes; }

// One value for each row of a cell. A cache line of padding keeps consecutive Lanes out of the same cache sets.
template <class Value>
struct Lanes : std::array<Value, layout::kCellRows> {
  std::array<char, 64> padding;
};

// Prefetches the whole range. The hardware prefetcher would have to restart at each page boundary.
template <class Value>
void prefetch(const Value* first, size_t count) {
  for (size_t at = 0; at < count; at += 64 / sizeof(Value)) hwy::Prefetch(first + at);
}

}  // namespace frameplan::kernels
