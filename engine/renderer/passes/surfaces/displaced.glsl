// Runs a surface's displaceVertex, in each pass that fetches a vertex. It moves vertices in the world, and an object's
// matrix may have no inverse. So a placed vertex's position and normal are along the world's axes, from the object's origin.
#include "../draws/vertex.glsl"
#include "surface-function.glsl"

vec3 placedToWorld(Object object, vec3 position) {
  return vec3(object.rows[0].w, object.rows[1].w, object.rows[2].w) + position;
}

Vertex displaced(Object object, Attributes given, Vertex posed) {
  uint material = materialOf(object);
  vec3 position = directionToWorld(object, posed.position);
  float hand = isMirrored(object) ? -1.0 : 1.0;
  frameplanPlace = placedToWorld(object, position);
  VertexPoint point = VertexPoint(view.origin + frameplanPlace, given.rest.position * scaleOf(object), given.rest.normal, given.uv,
                                  vec4(given.color.rgb, given.color.a * tintAlphaOf(object)), tintOf(object), object.data,
                                  frameplanIsPrevious ? view.previousTime : view.time, view.origin + placedToWorld(object, vec3(0.0)));
  Displacement moved = Displacement(vec3(0.0), normalToWorld(object, posed.normal) * hand);
  frameplanIsVertex = true;
  frameplanLoadUniforms(material);
  displaceVertex(point, moved);
  frameplanIsVertex = false;

  // Culling has left room for this much and no more. An offset that is not a number moves nothing.
  float most = materials[material].maxDisplacement, far = length(moved.offset);
  vec3 offset = far <= most ? moved.offset : far < 1e30 ? moved.offset * (most / far) : vec3(0.0);
  return Vertex(position + offset, unitOrZero(moved.normal) * hand, posed.tangent);
}

Vertex placeVertex(Mesh mesh, Object object, uvec4 slot, uint vertex) {
  return displaced(object, fetchAttributes(mesh, vertex), fetchVertex(mesh, slot, vertex));
}

#if MOTION
// From a placed vertex to where the view's previous frame drew it. That frame had `poseRows` rows of poses.
vec3 placedToPrevious(Mesh mesh, uint index, Object previous, uint vertex, uint poseRows, vec3 position) {
  Object object = objects[index];
  // The earlier material may be gone.
  previous.material = object.material;
  for (int row = 0; row < 3; row++) previous.rows[row].w += view.previousOrigin[row];
  Vertex posed = fetchVertex(mesh, slotFor(mesh, index), vertex);
#if POSED
  posed.position = previousPositionOf(mesh, index, vertex, poseRows, posed.position);
#endif
  frameplanIsPrevious = true;
  vec3 before = displaced(previous, fetchAttributes(mesh, vertex), posed).position;
  frameplanIsPrevious = false;
  return (placedToWorld(previous, vec3(0.0)) - placedToWorld(object, vec3(0.0))) + (before - position);
}
#endif
