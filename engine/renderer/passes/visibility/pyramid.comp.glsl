// Builds the depth pyramid, and hands the hardware's depth back to the compute rasterizer for the late phase.
#include "pyramid-layout.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

// The words in a row of `rasterDepth`, or 0 if the compute rasterizer draws nothing.
layout(push_constant) uniform Constants { uint pitch; };

uniform texture2D depth;
buffer RasterDepth { vec4 rasterDepth[]; };
layout(r32f) uniform writeonly image2D pyramid;

shared float fine[16][16];

float farthestOf(ivec2 corner, int step) {
  float farthest = 1.0;
  for (int at = 0; at < 16; at++) farthest = min(farthest, fine[corner.y + at / 4 * step][corner.x + at % 4 * step]);
  return farthest;
}

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy), local = ivec2(gl_LocalInvocationID.xy);
  ivec2 last = textureSize(depth, 0) - 1;
  ivec2 blocks = imageSize(pyramid) / ivec2(16, 20);
  vec4 columns = vec4(1.0);
  for (int y = cell.y * 4; y < cell.y * 4 + 4; y++) {
    vec4 row;
    for (int x = 0; x < 4; x++) row[x] = texelFetch(depth, min(ivec2(cell.x * 4 + x, y), last), 0).r;
    columns = min(columns, row);
    if (pitch != 0u && y <= last.y) rasterDepth[uint(y) * pitch / 4u + uint(cell.x)] = row;
  }
  float farthest = min(min(columns.x, columns.y), min(columns.z, columns.w));
  imageStore(pyramid, cell, vec4(farthest));
  fine[local.y][local.x] = farthest;
  barrier();

  if (local % 4 == ivec2(0)) {
    farthest = farthestOf(local, 1);
    imageStore(pyramid, pyramidCorner(1, blocks) + cell / 4, vec4(farthest));
    fine[local.y][local.x] = farthest;
  }
  barrier();
  if (local == ivec2(0)) imageStore(pyramid, pyramidCorner(2, blocks) + cell / 16, vec4(farthestOf(local, 4)));
}
