// Vertex pulling, from the layouts of resources/meshes/vertex-layouts.ts.
#include "../draws/vertex.glsl"
#include "draw-table.glsl"

readonly buffer Vertices { uint vertices[]; };
readonly buffer Indices { uint indices[]; };

// The first word of a corner's vertex. A line or a point repeats its last corner.
uint vertexAt(Draw draw, uint primitive, uint corner) {
  uint corners = cornersOf(draw.flags);
  uint stride = (draw.flags & kDeformable) != 0u ? 27u : (draw.flags & kWide) != 0u ? 18u : 9u;
  return (draw.baseVertex + indices[draw.firstIndex + primitive * corners + min(corner, corners - 1u)]) * stride;
}

vec2 fetch2(uint at) {
  return uintBitsToFloat(uvec2(vertices[at], vertices[at + 1u]));
}

vec3 fetch3(uint at) {
  return vec3(fetch2(at), uintBitsToFloat(vertices[at + 2u]));
}

vec4 fetch4(uint at) {
  return vec4(fetch2(at), fetch2(at + 2u));
}

Attributes fetchAttributes(uint at) {
#if WIDE
  vec4 tangent = fetch4(at + 14u);
  return Attributes(Vertex(fetch3(at), fetch3(at + 3u), tangent.xyz), fetch4(at + 8u), fetch2(at + 6u), fetch2(at + 12u), tangent.w);
#else
  return Attributes(Vertex(fetch3(at), fetch3(at + 3u), vec3(0.0)), unpackUnorm4x8(vertices[at + 8u]), fetch2(at + 6u), vec2(0.0), 0.0);
#endif
}

Vertex poseVertex(Draw draw, uint at, Vertex vertex, bool isPrevious) {
#if DEFORMABLE
  if ((draw.flags & kDeformable) != 0u)
    vertex = posed(vertex, Influences(fetch4(at + 18u), fetch4(at + 22u), vertices[at + 26u]), draw.pose, isPrevious);
#endif
  return vertex;
}

vec3 fetchPosition(Draw draw, uint at, bool isPrevious) {
  return poseVertex(draw, at, Vertex(fetch3(at), vec3(0.0), vec3(0.0)), isPrevious).position;
}
