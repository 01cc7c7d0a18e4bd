// Joins the workgroups' visible particles end to end, where they only add light and so need no sort. Each place is a
// prefix sum, so the order depends on no thread's timing.
#include "sort-key.glsl"

layout(local_size_x = kThreads) in;
layout(push_constant) uniform Constants { uint groups; };

readonly buffer Order { uvec2 order[]; };
readonly buffer GroupCounts { uint groupCounts[]; };
writeonly buffer NewOrder { uvec2 newOrder[]; };
writeonly buffer DrawArguments { uvec4 drawArguments; };

shared uint inEarlierGroups;

void main() {
  uint thread = gl_LocalInvocationIndex, group = gl_WorkGroupID.x, shown = groupCounts[group];
  if (thread == 0u) inEarlierGroups = 0u;
  barrier();
  for (uint earlier = thread; earlier < group; earlier += kThreads) atomicAdd(inEarlierGroups, groupCounts[earlier]);
  barrier();
  if (thread < shown) newOrder[inEarlierGroups + thread] = order[gl_GlobalInvocationID.x];
  if (thread == 0u && group == groups - 1u) drawArguments = uvec4(6u * (inEarlierGroups + shown), 1u, 0u, 0u);
}
