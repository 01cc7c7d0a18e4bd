// The vertex shader of every pass that draws meshes. mesh-pass.ts sets the switches.
#include <frameplan/scene.glsl>
#include <projection>

layout(location = 0) in vec3 position;
layout(location = 4) in uint objectIndex;

struct Vertex {
  vec3 position;
  vec3 normal;
  vec3 tangent;
};

#if DEFORMABLE
#include "pose.glsl"
#endif

#if SHADED
#define VARYING out
#include "varyings.glsl"
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
#else
const vec3 normal = vec3(0.0);
#endif

#if SHADED && WIDE
layout(location = 5) in vec2 uv1;
layout(location = 6) in vec4 tangent;
#else
const vec2 uv1 = vec2(0.0);
const vec4 tangent = vec4(0.0);
#endif

#if MOTION
readonly buffer PreviousObjects { Object previousObjects[]; };

// A newly spawned object has no previous record, or a zeroed one, and gets no motion.
vec3 motionOf(Object object, Vertex rest, Vertex vertex) {
  if (objectIndex >= previousCapacity) return vec3(0.0);
  Object previous = previousObjects[objectIndex];
  if (previous.rows[0].xyz == vec3(0.0)) return vec3(0.0);
  vec3 ownMotion = vec3(0.0);
#if DEFORMABLE
  // A matching serial number means that these rows held the same pose in the previous frame.
  if (pose < previousPoseRows && previousPoses[pose].x == poses[pose].x)
    ownMotion = directionToWorld(previous, posed(rest, true).position - vertex.position);
#endif
  for (int row = 0; row < 3; row++) previous.rows[row] += vec4(0.0, 0.0, 0.0, view.previousOrigin[row]) - object.rows[row];
  return toWorld(previous, vertex.position) + ownMotion;
}
#else
vec3 motionOf(Object object, Vertex rest, Vertex vertex) {
  return vec3(0.0);
}
#endif

void main() {
  Object object = objects[objectIndex];
  Vertex rest = Vertex(position, normal, tangent.xyz);
#if DEFORMABLE
  Vertex vertex = posed(rest, false);
#else
  Vertex vertex = rest;
#endif
  vec3 placed = toWorld(object, vertex.position);
  gl_Position = project(placed);
#if POINTS
  gl_PointSize = 1.0;
#endif

#if SHADED
  worldPosition = placed;
  worldNormal = normalToWorld(object, vertex.normal);
  localPosition = position * scaleOf(object);
  localNormal = normal;
  surfaceUv = uv;
  vertexColor = color;
  objectTint = tintOf(object);
  objectData = object.data;
  materialIndex = float(object.material);
  objectNumber = float(objectIndex + 1u);
  worldMotion = motionOf(object, rest, vertex);
#endif
#if DETAILED
  offsetAndHand = vec4(directionToWorld(object, vertex.position), isMirrored(object) ? -1.0 : 1.0);
  worldTangent = vec4(unitOrZero(directionToWorld(object, vertex.tangent)), tangent.w);
  surfaceUv1 = uv1;
#endif
}
