// The depth output of one displaced material variant's pixels, from their triangles, and so with no rasterizer's bias.
#include "../passes/raster/fetch.glsl"
#include "../passes/g-buffer/barycentrics.glsl"
#include "../passes/g-buffer/variant-pass.glsl"

uniform utexture2D ids;
layout(r32f) uniform writeonly image2D depth;

void main() {
  ivec2 pixel;
  Draw draw;
  if (!findVariantPixel(pixel, draw)) return;
  if ((draw.flags & (kLines | kPoints)) != 0u) return;
  Primitive primitive = primitiveOf(draw, texelFetch(ids, pixel, 0).r);
  Object object = loadObject(meshOf(draw), primitive.object);
  mat3 positions = fetchPositions(draw, primitive.object, primitive.index);
  vec2 weights = insideWeights(weightsAt(cornersAround(pixel, object, positions[0], positions[1], positions[2]), 3u, vec2(0.0)));
  imageStore(depth, pixel, vec4(-worldToView(placedToWorld(object, INTERPOLATE(positions[0], positions[1], positions[2], weights))).z));
}
