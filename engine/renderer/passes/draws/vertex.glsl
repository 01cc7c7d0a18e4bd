// A vertex, and what a material needs of it. mesh-pass.ts sets the switches.
#include <frameplan/scene.glsl>

// The part that a pose moves.
struct Vertex {
  vec3 position;
  vec3 normal;
  vec3 tangent;
};

// A vertex as its mesh holds it.
struct Attributes {
  Vertex rest;
  vec4 color;
  vec2 uv;
  vec2 uv1;
  float handedness;
};

struct Influences {
  vec4 joints;
  vec4 weights;
  uint morphStart;
};

#if DEFORMABLE
#include "pose.glsl"
#else
Vertex posed(Vertex vertex, Influences influences, uint pose, bool isPrevious) {
  return vertex;
}
#endif
