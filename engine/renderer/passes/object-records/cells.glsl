// A workgroup has one cell, from the list that dispatch-cells.ts makes. The sizes are `sceneLayout`'s.
const uint kCellRows = 256;
const uint kObjectWords = 16;
const uint kCellWords = kCellRows * kObjectWords;

layout(local_size_x = kCellRows) in;
layout(push_constant) uniform Constants {
  uint entryCount;
  uint entriesAcross;
};
readonly buffer Entries { uint entries[]; };

// The list is in upload memory, which may be across the bus, so one thread reads the entry for all.
shared uvec3 sharedEntry;

// Returns false for a workgroup past the end of the list.
bool readEntry(out uvec3 entry) {
  uint index = gl_WorkGroupID.y * entriesAcross + gl_WorkGroupID.x;
  uint at = 3 * min(index, entryCount - 1);
  if (gl_LocalInvocationID.x == 0) sharedEntry = uvec3(entries[at], entries[at + 1], entries[at + 2]);
  barrier();
  entry = sharedEntry;
  return index < entryCount;
}
