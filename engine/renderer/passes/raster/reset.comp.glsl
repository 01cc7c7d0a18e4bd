// Empties the compute rasterizer's depth, and each batch's list of leftovers.
layout(local_size_x = 256) in;

layout(push_constant) uniform Constants {
  // In groups of four words.
  uint depthStart;
  uint depthSize;
  uint counters;
};

buffer RasterDepth { uvec4 rasterDepth[]; };
buffer Leftovers { uint leftovers[]; };
buffer DrawArguments { uvec4 drawArguments[]; };

void main() {
  uint index = gl_GlobalInvocationID.y * 65536u + gl_GlobalInvocationID.x;
  if (index < depthSize) rasterDepth[depthStart + index] = uvec4(0u);
  if (index >= counters) return;
  leftovers[index] = 0u;
  drawArguments[index] = uvec4(0u, 1u, 0u, 0u);
}
