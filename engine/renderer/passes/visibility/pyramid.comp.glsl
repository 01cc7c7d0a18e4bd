// Merges the hardware's depth into the compute rasterizer's for the late phase, and builds the pyramid of the result.
#include "pyramid-layout.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

// The words in a row of `rasterDepth`, or 0 if the compute rasterizer draws nothing.
layout(push_constant) uniform Constants { uint pitch; };

uniform texture2D depth;
buffer RasterDepth { float rasterDepth[]; };
layout(r32f) uniform writeonly image2D pyramid;

shared float fine[16][16];

// A pixel outside the picture repeats the nearest inside it, which holds either of two depths with the same maximum.
float mergedDepth(ivec2 pixel) {
  ivec2 inside = min(pixel, textureSize(depth, 0) - 1);
  uint word = uint(inside.y) * pitch + uint(inside.x);
  float drawn = texelFetch(depth, inside, 0).r, nearest = pitch != 0u ? max(drawn, rasterDepth[word]) : drawn;
  if (pitch != 0u && pixel == inside) rasterDepth[word] = nearest;
  return nearest;
}

float farthestOf(ivec2 corner, int step) {
  float farthest = 1.0;
  for (int at = 0; at < 16; at++) farthest = min(farthest, fine[corner.y + at / 4 * step][corner.x + at % 4 * step]);
  return farthest;
}

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy), local = ivec2(gl_LocalInvocationID.xy);
  ivec2 blocks = imageSize(pyramid) / ivec2(16, 20);
  float farthest = 1.0;
  for (int at = 0; at < 16; at++) farthest = min(farthest, mergedDepth(cell * 4 + ivec2(at % 4, at / 4)));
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
