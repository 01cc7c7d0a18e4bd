// The motion of one displaced material variant's pixels. The resolve pass serves every surface, so it cannot know it.
#include "../raster/fetch.glsl"
#include "../g-buffer/barycentrics.glsl"
#include "../g-buffer/variant-pass.glsl"

uniform utexture2D ids;
layout(rg16f) uniform writeonly image2D motion;
readonly buffer PreviousObjects { Object previousObjects[]; };

vec2 previousPixelOf(vec3 position) {
  return previousPixelAt(vec4(worldToView(position), 1.0));
}

void main() {
  ivec2 pixel;
  Draw draw;
  if (!findVariantPixel(pixel, draw)) return;
  Primitive primitive = primitiveOf(draw, texelFetch(ids, pixel, 0).r);
  if (primitive.object >= previousCapacity) return;
  // A newly spawned object has a zeroed record, and gets no motion.
  Object object = loadObject(meshOf(draw), primitive.object);
  Object previous = turnedToView(meshOf(draw), previousObjects[primitive.object], toWorld(object, vec3(0.0)));
  if (previous.rows[0].xyz == vec3(0.0)) return;

  mat3 positions = fetchPositions(draw, primitive.object, primitive.index), offsets = positions;
  CORNER_LOOP for (uint corner = 0u; corner < 3u; corner++) {
    uint at = vertexAt(draw, primitive.index, corner);
    offsets = mat3(offsets[1], offsets[2], placedToPrevious(meshOf(draw), primitive.object, previous, at, previousPoseRows, offsets[0]));
  }
  Corners corners = cornersAround(pixel, object, positions[0], positions[1], positions[2]);
  vec2 weights = insideWeights(weightsAt(corners, cornersOf(draw.flags), vec2(0.0)));
  vec3 position = placedToWorld(object, INTERPOLATE(positions[0], positions[1], positions[2], weights));
  vec2 moved = previousPixelOf(position + INTERPOLATE(offsets[0], offsets[1], offsets[2], weights)) - previousPixelOf(position);
  imageStore(motion, pixel, vec4(moved, 0.0, 0.0));
}
