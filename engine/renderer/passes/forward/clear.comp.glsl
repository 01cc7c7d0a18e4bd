// Zeros what the sweeps add to. A layer's own planes are written before they are read.
#include "layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(r32ui) uniform writeonly uimage2DArray layers;
layout(rgba16f) uniform writeonly image2D drift;
layout(rgba16f) uniform writeonly image2D tailTally;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  ivec3 size = imageSize(layers);
  if (any(greaterThanEqual(pixel, size.xy))) return;
  for (int plane = 0; plane < kHeaderPlanes + capacityOf(size.z); plane++) imageStore(layers, ivec3(pixel, plane), uvec4(0u));
  imageStore(drift, pixel, vec4(0.0));
  imageStore(tailTally, pixel, vec4(0.0));
}
