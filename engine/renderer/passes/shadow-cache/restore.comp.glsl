// Starts the compute rasterizer's depth for a shadow map: each viewport from its entry of the cache, or empty. It also
// leaves the farthest depth of each block, for occlusion culling.
#include "occluder-layout.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(push_constant) uniform Constants {
  uint size;
  // The side of the smallest viewport, in texels.
  uint cellSize;
  uint pitch;
  uint layerWords;
};

// For each cell of each layer: its first word in `cache`, and the words in a row there, or 0 if it starts empty.
readonly buffer Cells { uvec2 cells[]; };
readonly buffer Cache { float cache[]; };
buffer RasterDepth { float rasterDepth[]; };
writeonly buffer Occluders { float occluders[]; };

shared uint farthest[4];

void main() {
  uvec3 texel = gl_GlobalInvocationID;
  uint block = gl_LocalInvocationID.y / kBlockTexels * 2u + gl_LocalInvocationID.x / kBlockTexels;
  bool isCorner = texel.xy % kBlockTexels == uvec2(0u), isInside = texel.x < size && texel.y < size;
  if (isCorner) farthest[block] = floatBitsToUint(1.0);
  barrier();
  if (isInside) {
    uvec2 cell = texel.xy / cellSize, within = texel.xy - cell * cellSize;
    uint columns = size / cellSize;
    uvec2 source = cells[(texel.z * columns + cell.y) * columns + cell.x];
    float depth = source.y == 0u ? 0.0 : cache[source.x + within.y * source.y + within.x];
    rasterDepth[texel.z * layerWords + texel.y * pitch + texel.x] = depth;
    atomicMin(farthest[block], floatBitsToUint(depth));
  }
  barrier();
  if (isCorner && isInside) occluders[blockAt(uvec2(texel.x, texel.z * (layerWords / pitch) + texel.y), pitch)] = uintBitsToFloat(farthest[block]);
}
