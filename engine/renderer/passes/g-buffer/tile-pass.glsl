// What the dispatches of material variants share.
#include <frameplan/color.glsl>
#include <frameplan/normal-encoding.glsl>
#include <frameplan/view.glsl>
#include "tiles.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

#if MOTION
layout(push_constant) uniform Constants {
  uint variant;
  // The row counts of the previous frame's object and pose buffers.
  uint previousCapacity;
  uint previousPoseRows;
};
// It is only read, but a posed mesh's motion takes every binding for read-only buffers.
buffer Tiles { uint tiles[]; };
#else
layout(push_constant) uniform Constants { uint variant; };
readonly buffer Tiles { uint tiles[]; };
#endif
uniform utexture2D drawIndices;
// The G-buffer of glsl/g-buffer.glsl.
layout(rgba8) uniform writeonly image2D albedo;
layout(rgba16f) uniform writeonly image2D shading;
layout(r11f_g11f_b10f) uniform writeonly image2D emissive;

// Returns false if this thread has none.
bool findPixel(out ivec2 pixel) {
  uint list = variant % kTileLists, position = gl_WorkGroupID.y * kTilesPerRow + gl_WorkGroupID.x;
  uint tile = tiles[tileSlot(list, min(position, tiles[list] - 1u))];
  pixel = ivec2(uvec2(tile & 65535u, tile >> 16) * 16u + gl_LocalInvocationID.xy);
  return position < tiles[list] && all(lessThan(pixel, ivec2(view.size)));
}
