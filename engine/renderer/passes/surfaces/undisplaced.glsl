// What <displacement> is for a material that moves no vertex. displaced.glsl has the same functions.
#include "../draws/vertex.glsl"

Vertex placeVertex(Mesh mesh, Object object, uvec4 slot, uint vertex) {
  return fetchVertex(mesh, slot, vertex);
}

// Takes the position of a placed vertex.
vec3 placedToWorld(Object object, vec3 position) {
  return toWorld(object, position);
}
