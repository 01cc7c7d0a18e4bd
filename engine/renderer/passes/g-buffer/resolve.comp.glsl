// Turns each pixel's id into what does not depend on its material: its draw, its object and its motion. It also lists
// the tiles for each material variant, and notes the objects that are seen.
#include "../raster/fetch.glsl"
#include "barycentrics.glsl"
#include "tiles.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(push_constant) uniform Constants {
  uint drawCount;
  // The row counts of the previous frame's object and pose buffers.
  uint previousCapacity;
  uint previousPoseRows;
};

uniform texture2D finalDepth;
uniform utexture2D ids;
layout(r32ui) uniform writeonly uimage2D drawIndices;
layout(rg32f) uniform writeonly image2D pickMap;
// Object motion only, in pixels. Camera motion is reconstructed from depth.
layout(rg16f) uniform writeonly image2D motion;
buffer SeenObjects { uint seenObjects[]; };
buffer Tiles { uint tiles[]; };
buffer TileArguments { uint tileArguments[]; };

#if MOTION
readonly buffer PreviousObjects { Object previousObjects[]; };

vec2 previousPixelOf(vec3 position) {
  return previousPixelAt(vec4(worldToView(position), 1.0));
}

// A newly spawned object has no previous record, or a zeroed one, and gets no motion. surfaces/motion.comp.glsl has that
// of displaced ones.
vec2 motionAt(ivec2 pixel, Draw draw, Primitive primitive) {
  if (primitive.object >= previousCapacity || (draw.flags & kDisplaced) != 0u) return vec2(0.0);
  Object object = loadObject(meshOf(draw), primitive.object);
  Object previous = turnedToView(meshOf(draw), previousObjects[primitive.object], toWorld(object, vec3(0.0))), change = previous;
  for (int row = 0; row < 3; row++) change.rows[row] += vec4(0.0, 0.0, 0.0, view.previousOrigin[row]) - object.rows[row];
  bool hasMoved = change.rows[0] != vec4(0.0) || change.rows[1] != vec4(0.0) || change.rows[2] != vec4(0.0);
  if (previous.rows[0].xyz == vec3(0.0) || !(hasMoved || draw.pose != 0u)) return vec2(0.0);

  mat3 positions = fetchPositions(draw, primitive.object, primitive.index), before = positions, offsets;
#if POSED
  CORNER_LOOP for (uint corner = 0u; corner < 3u && draw.pose != 0u; corner++) {
    uint at = vertexAt(draw, primitive.index, corner);
    before = mat3(before[1], before[2], previousPositionOf(meshOf(draw), primitive.object, at, previousPoseRows, before[0]));
  }
#endif
  for (uint corner = 0u; corner < 3u; corner++)
    offsets[corner] = toWorld(change, positions[corner]) + directionToWorld(previous, before[corner] - positions[corner]);
  Corners corners = cornersAround(pixel, object, positions[0], positions[1], positions[2]);
  vec2 weights = insideWeights(weightsAt(corners, cornersOf(draw.flags), vec2(0.0)));
  vec3 position = toWorld(object, INTERPOLATE(positions[0], positions[1], positions[2], weights));
  return previousPixelOf(position + INTERPOLATE(offsets[0], offsets[1], offsets[2], weights)) - previousPixelOf(position);
}
#else
vec2 motionAt(ivec2 pixel, Draw draw, Primitive primitive) {
  return vec2(0.0);
}
#endif

// Returns the pixel's material variant. The background's is 0.
uint resolve(ivec2 pixel) {
  float depth = texelFetch(finalDepth, pixel, 0).r;
  uint id = texelFetch(ids, pixel, 0).r, drawIndex = kNoId, variant = 0u;
  vec2 pick = vec2(0.0), moved = vec2(0.0);
  if (id != kNoId && depth > 0.0) {
    drawIndex = findDraw(0u, drawCount, kFirstId, id);
    Draw draw = loadDraw(drawIndex);
    Primitive primitive = primitiveOf(draw, id);
    variant = draw.flags >> kVariantShift;
    pick = vec2(primitive.object + 1u, depth);
    moved = motionAt(pixel, draw, primitive);
    // Reading the bit first avoids nearly every atomic.
    uint bit = 1u << primitive.object % 32u;
    if ((seenObjects[primitive.object / 32u] & bit) == 0u) atomicOr(seenObjects[primitive.object / 32u], bit);
  }
  imageStore(drawIndices, pixel, uvec4(drawIndex));
  imageStore(pickMap, pixel, vec4(pick, 0.0, 1.0));
  imageStore(motion, pixel, vec4(moved, 0.0, 0.0));
  return variant;
}

shared uint listsOfTile;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  uint list = gl_LocalInvocationIndex;
  if (list == 0u) listsOfTile = 0u;
  barrier();
  if (all(lessThan(pixel, ivec2(view.size)))) atomicOr(listsOfTile, 1u << resolve(pixel) % kTileLists);
  barrier();

  if (list >= kTileLists || (listsOfTile >> list & 1u) == 0u) return;
  uint position = atomicAdd(tiles[list], 1u);
  tiles[tileSlot(list, position)] = gl_WorkGroupID.y << 16 | gl_WorkGroupID.x;
  atomicMax(tileArguments[list * 4u], min(position + 1u, kTilesPerRow));
  atomicMax(tileArguments[list * 4u + 1u], position / kTilesPerRow + 1u);
}
