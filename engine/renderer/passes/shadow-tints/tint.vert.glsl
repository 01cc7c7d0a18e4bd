#define VARYING(at) layout(location = at) out
#define FLAT(at) layout(location = at) flat out
#include "constants.glsl"
#include "../draws/interpolants.glsl"

layout(location = 0) in uint objectIndex;
FLAT(9) float meanScale;

void main() {
  Object object = objects[objectIndex];
  Mesh mesh = Mesh(firstWord, pose, features);
  Vertex vertex = placeVertex(mesh, object, slotFor(mesh, objectIndex), uint(gl_VertexIndex));
  gl_Position = projection * vec4(placedToWorld(object, vertex.position), 1.0);
#if !DEPTH_ONLY
  setVaryings(object, interpolantsOf(object, fetchAttributes(mesh, uint(gl_VertexIndex)), vertex));
  meanScale = meanScaleOf(object);
#endif
}
