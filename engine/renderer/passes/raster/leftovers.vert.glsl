// Draws the primitives that raster.comp.glsl left to the hardware.
#include "constants.glsl"
#include "fetch.glsl"
#include "snapping.glsl"

#define VARYING(at) layout(location = at) out
#define FLAT(at) layout(location = at) flat out
#if CUTOUT
#include "../draws/interpolants.glsl"
#endif
// In two halves, as floats, for the reason that varyings.glsl gives.
FLAT(9) vec2 primitiveId;

// The sweep for ids must find the depth that the first sweep wrote.
invariant gl_Position;

readonly buffer Leftovers { uint leftovers[]; };

void main() {
  const uint kCorners = POINTS != 0 ? 1u : LINES != 0 ? 2u : 3u;
  uint slot = uint(gl_VertexIndex) / kCorners;
  uint id = leftovers[list.x] > list.z ? idRange.x + slot : leftovers[list.y + min(slot, list.z - 1u)];
  Draw draw = loadDraw(findDraw(drawRange.x, drawRange.y, kFirstId, id));
  Primitive primitive = primitiveOf(draw, id);
  Object object = objects[primitive.object];
  uint at = vertexAt(draw, primitive.index, uint(gl_VertexIndex) % kCorners);

  vec4 clip = snapped(clipOf(projection, object, fetchPosition(draw, at, false)), size);
  gl_Position = primitive.phase == phase ? clip : vec4(2.0, 2.0, 0.0, 1.0);
#if POINTS
  gl_PointSize = 1.0;
#endif
  primitiveId = vec2(id >> 16, id & 65535u);
#if CUTOUT
  Attributes given = fetchAttributes(at);
  setVaryings(object, interpolantsOf(object, given, poseVertex(draw, at, given.rest, false)));
#endif
}
