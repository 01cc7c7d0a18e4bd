// One step of a merge sort by ranks. It merges sixteen sorted runs into one: a key's place is the number of keys before
// it, which a binary search finds in each run.
#include "sort-key.glsl"

// Also in particles.ts.
const uint kWays = 16u;

layout(local_size_x = kThreads) in;
layout(push_constant) uniform Constants {
  uint groups;
  uint runLength;
};

readonly buffer Order { uvec2 order[]; };
readonly buffer GroupCounts { uint groupCounts[]; };
writeonly buffer NewOrder { uvec2 newOrder[]; };
writeonly buffer DrawArguments { uvec4 drawArguments; };

uint keysBefore(uvec2 key, uint first, uint end) {
  uint low = first;
  while (low < end) {
    uint middle = (low + end) / 2u;
    bool isBefore = comesBefore(order[middle], key);
    low = isBefore ? middle + 1u : low;
    end = isBefore ? end : middle;
  }
  return low - first;
}

void main() {
  uint index = gl_GlobalInvocationID.x, span = runLength * kWays, start = index / span * span;
  uint end = min(start + span, groups * kThreads), place = start;
  uvec2 key = order[index];
  for (uint first = start; first < end; first += runLength) place += keysBefore(key, first, min(first + runLength, end));
  newOrder[place] = key;

  if (index != 0u) return;
  uint shown = 0u;
  for (uint group = 0u; group < groups; group++) shown += groupCounts[group];
  drawArguments = uvec4(6u * shown, 1u, 0u, 0u);
}
