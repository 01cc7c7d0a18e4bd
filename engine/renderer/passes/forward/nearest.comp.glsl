// The depth of each pixel's nearest layer, as a depth buffer. With no layer it is the near plane, where fog costs least.
#include "layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
uniform utexture2DArray layers;
layout(r32f) uniform writeonly image2D nearest;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(nearest)))) return;
  uint depth = texelFetch(layers, ivec3(pixel, kNearestPlane), 0).x;
  imageStore(nearest, pixel, vec4(depth == 0u ? 1.0 : uintBitsToFloat(depth)));
}
