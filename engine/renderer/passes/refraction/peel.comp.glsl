// The picture without each pixel's nearest glass and the layers in front of that. The resolve shifts and blurs it, so
// glass refracts other glass and blended surfaces.
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) uniform writeonly image2D result;
layout(push_constant) uniform Constants { vec3 background; };

#include "see-through.glsl"

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(result)))) return;
  int count = sortLayers(pixel), glass = nearestGlassOf(count);
  [[dont_unroll]] for (int at = count - 1; at > glass; at--) {
    Layer layer = unpackLayer(sorted[at].xyz);
    addToPath(layer, loadRefraction(pixel, int(sorted[at].w), layer));
  }
  imageStore(result, pixel, count - 1 > glass ? seenAlongPath(pixel) : texelFetch(behind, pixel, 0));
}
