// The vertex shader of the passes that draw blended objects.
#define VARYING(at) layout(location = at) out
#define FLAT(at) layout(location = at) flat out
#include <frameplan/view.glsl>
#include "../draws/interpolants.glsl"

layout(push_constant) uniform Constants { uint pose; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in uint objectIndex;

#if WIDE
layout(location = 5) in vec2 uv1;
layout(location = 6) in vec4 tangent;
#else
const vec2 uv1 = vec2(0.0);
const vec4 tangent = vec4(0.0);
#endif

#if DEFORMABLE
layout(location = 7) in vec4 joints;
layout(location = 8) in vec4 weights;
layout(location = 9) in uint morphStart;
#else
const vec4 joints = vec4(0.0), weights = vec4(0.0);
const uint morphStart = 0u;
#endif

// For the pick map: one more than the object's index.
FLAT(9) float objectNumber;

// Opaque surfaces may come from the compute rasterizer, whose depth differs from the hardware's in the last bits.
const float kDepthMargin = 1.0 + 1.0 / 524288.0;

void main() {
  Object object = objects[objectIndex];
  Attributes given = Attributes(Vertex(position, normal, tangent.xyz), color, uv, uv1, tangent.w);
  Vertex vertex = posed(given.rest, Influences(joints, weights, morphStart), pose, false);
  gl_Position = view.viewProjection * vec4(toWorld(object, vertex.position), 1.0);
  gl_Position.z *= kDepthMargin;
#if POINTS
  gl_PointSize = 1.0;
#endif
  setVaryings(object, interpolantsOf(object, given, vertex));
  objectNumber = float(objectIndex + 1u);
}
