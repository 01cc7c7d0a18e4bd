// The vertex shader of the passes that draw blended objects.
#define VARYING(at) layout(location = at) out
#define FLAT(at) layout(location = at) flat out
#include <frameplan/view.glsl>
#include "../draws/interpolants.glsl"
#include "../draws/sprite.glsl"

// Draws have no base vertex, which only Vulkan would add to gl_VertexIndex.
layout(push_constant) uniform Constants {
  uint firstWord;
  uint pose;
  uint features;
  uint ordersEach;
  // The row counts of the previous frame's object and pose buffers.
  uint previousCapacity;
  uint previousPoseRows;
};

layout(location = 0) in uint objectIndex;
layout(location = 1) in uint firstOrder;

// One more than the object's index, for the pick map, and the triangle's order among coplanar layers.
FLAT(9) vec2 numberAndOrder;
// Both sweeps must find the same depths.
invariant gl_Position;

#if MOTION
VARYING(12) vec3 toPrevious;
readonly buffer PreviousObjects { Object previousObjects[]; };

// To where the view's previous frame drew the vertex. A newly spawned object has no previous record, or a zeroed one.
vec3 offsetToPrevious(Object object, Mesh mesh, vec3 position) {
  if (objectIndex >= previousCapacity) return vec3(0.0);
  Object previous = turnedToView(mesh, previousObjects[objectIndex], toWorld(object, vec3(0.0))), change = previous;
  if (previous.rows[0].xyz == vec3(0.0)) return vec3(0.0);
#if DISPLACED
  return placedToPrevious(mesh, objectIndex, previous, uint(gl_VertexIndex), previousPoseRows, position);
#else
  for (int row = 0; row < 3; row++) change.rows[row] += vec4(0.0, 0.0, 0.0, view.previousOrigin[row]) - object.rows[row];
  vec3 before = position;
#if POSED
  before = previousPositionOf(mesh, objectIndex, uint(gl_VertexIndex), previousPoseRows, position);
#endif
  return toWorld(change, position) + directionToWorld(previous, before - position);
#endif
}
#endif

// Opaque surfaces may come from the compute rasterizer, whose depth differs from the hardware's in the last bits.
const float kDepthMargin = 1.0 + 1.0 / 524288.0;

void main() {
  Mesh mesh = Mesh(firstWord, pose, features);
  Object object = loadObject(mesh, objectIndex);
  Vertex vertex = placeVertex(mesh, object, slotFor(mesh, objectIndex), uint(gl_VertexIndex));
  gl_Position = view.viewProjection * vec4(placedToWorld(object, vertex.position), 1.0);
  gl_Position.z *= kDepthMargin;
#if POINTS
  gl_PointSize = 1.0;
#endif
  setVaryings(object, interpolantsOf(object, inSheet(mesh, object, fetchAttributes(mesh, uint(gl_VertexIndex))), vertex));
  numberAndOrder = vec2(objectIndex + 1u, firstOrder + uint(gl_VertexIndex) % ordersEach);
#if MOTION
  toPrevious = offsetToPrevious(object, mesh, vertex.position);
#endif
}
