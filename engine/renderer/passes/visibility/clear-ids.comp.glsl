// Clears the ids, and the lists of tiles that g-buffer/resolve.comp.glsl fills.
#include "../g-buffer/tiles.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(r32ui) uniform writeonly uimage2D ids;
buffer Tiles { uint tiles[]; };
buffer TileArguments { uvec4 tileArguments[]; };

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(pixel, imageSize(ids)))) imageStore(ids, pixel, uvec4(kNoId));
  if (gl_WorkGroupID.xy != uvec2(0u) || gl_LocalInvocationIndex >= kTileLists) return;
  tiles[gl_LocalInvocationIndex] = 0u;
  tileArguments[gl_LocalInvocationIndex] = uvec4(0u, 1u, 1u, 0u);
}
