// Draws the primitives that raster.comp.glsl left to the hardware.
#include <frameplan/sampling.glsl>
#include "constants.glsl"
#include "fetch.glsl"
#include "triangle-setup.glsl"

#define VARYING(at) layout(location = at) out
#define FLAT(at) layout(location = at) flat out
#if CUTOUT
#include "../draws/interpolants.glsl"
#endif
// In two halves, as floats, for the reason that varyings.glsl gives. z offsets the alpha test's noise, so that cut-outs
// behind one another do not have their holes in the same pixels. Unlike the id, it is the same in every frame.
FLAT(9) vec3 primitiveId;
#if MASKED && DEPTH_ONLY
VARYING(12) vec3 ditherPlace;

// The homogeneous texel of a shadow map. A cascade scrolls, and may be cached, so its texels count from the object's.
vec3 ditherPlaceOf(vec4 clip, Object object) {
  bool isCascade = projection[0].w == 0.0 && projection[1].w == 0.0 && projection[2].w == 0.0;
  // Objects often stand on a texel's border, where rounding would decide.
  vec2 first = isCascade ? floor(clipOf(projection, object, vec3(0.0)).xy * 0.5 * size + 0.382) : vec2(0.0);
  return vec3((clip.xy + clip.w) * 0.5 * size - first * clip.w, clip.w);
}
#endif

// The sweep for ids must find the depth that the first sweep wrote.
invariant gl_Position;

readonly buffer Leftovers { uint leftovers[]; };

// The hardware's depth for a triangle can differ from compute's in its last bits, so it must not draw one again.
bool isDrawnInCompute(Draw draw, Object object, Primitive primitive) {
  mat3 positions = fetchPositions(draw, primitive.object, primitive.index);
  vec4 a = clipOf(projection, object, positions[0]), b = clipOf(projection, object, positions[1]), c = clipOf(projection, object, positions[2]);
  return setUpTriangle(a, b, c, draw.flags).kind == kSmall;
}

void main() {
  const uint kCorners = POINTS != 0 ? 1u : LINES != 0 ? 2u : 3u;
  uint slot = uint(gl_VertexIndex) / kCorners;
  bool hasOverflowed = leftovers[list.x] > list.z;
  uint id = hasOverflowed ? idRange.x + slot : leftovers[list.y + min(slot, list.z - 1u)];
  Draw draw = loadDraw(findDraw(drawRange.x, drawRange.y, kFirstId, id));
  Primitive primitive = primitiveOf(draw, id);
  Object object = loadObject(meshOf(draw), primitive.object);
  uint at = vertexAt(draw, primitive.index, uint(gl_VertexIndex) % kCorners);
  Vertex vertex = placeVertex(meshOf(draw), object, slotFor(meshOf(draw), primitive.object), at);

  vec4 clip = withoutTies(clipOf(projection, object, vertex.position), size);
  bool isDrawn = primitive.phase == phase;
#if CUTOUT && !DEPTH_ONLY
  // A cut-out that lies in an opaque surface is a decal. It wins, whichever rasterizer drew that surface.
  clip.z *= 1.0 + exp2(-20.0);
#elif !CUTOUT && !LINES && !POINTS
  if (hasOverflowed && isDrawn) isDrawn = !isDrawnInCompute(draw, object, primitive);
#endif
  gl_Position = isDrawn ? clip : vec4(2.0, 2.0, 0.0, 1.0);
#if POINTS
  gl_PointSize = 1.0;
#endif
  primitiveId = vec3(id >> 16, id & 65535u, randomsOf(uvec3(primitive.object, primitive.index, 0u)).x);
#if MASKED && DEPTH_ONLY
  ditherPlace = ditherPlaceOf(clip, object);
#endif
#if CUTOUT
  setVaryings(object, interpolantsOf(object, inSheet(meshOf(draw), object, fetchAttributes(meshOf(draw), at)), vertex));
#endif
}
