// Vertex pulling, from the layouts of resources/meshes/vertex-layouts.ts. mesh-pass.ts sets the switches.
#include <frameplan/scene.glsl>

readonly buffer Vertices { uint vertices[]; };

// Bits of draw-features.ts.
const uint kWide = 2u, kSkinned = 4u;

struct Mesh {
  uint firstWord;
  // Its header in `poses`, or 0.
  uint pose;
  uint features;
};

// The part of a vertex that a pose moves.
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

uint wordOf(Mesh mesh, uint vertex) {
  return mesh.firstWord + vertex * ((mesh.features & kSkinned) != 0u ? 26u : (mesh.features & kWide) != 0u ? 18u : 9u);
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

Attributes storedAttributes(Mesh mesh, uint vertex) {
  uint at = wordOf(mesh, vertex);
  Attributes given = Attributes(Vertex(fetch3(at), fetch3(at + 3u), vec3(0.0)), unpackUnorm4x8(vertices[at + 8u]), fetch2(at + 6u), vec2(0.0), 0.0);
#if WIDE
  if ((mesh.features & kWide) != 0u) {
    vec4 tangent = fetch4(at + 14u);
    given = Attributes(Vertex(given.rest.position, given.rest.normal, tangent.xyz), fetch4(at + 8u), given.uv, fetch2(at + 12u), tangent.w);
  }
#endif
  return given;
}

// For a loop over corners. Three copies of the code for poses would take a software driver a minute to compile, and
// three of a surface's might round a shared corner differently.
#if POSED || DISPLACED
#define CORNER_LOOP [[dont_unroll]]
#else
#define CORNER_LOOP [[unroll]]
#endif

#if POSED
#include "pose.glsl"
#else
#define fetchAttributes storedAttributes

uvec4 slotFor(Mesh mesh, uint object) {
  return uvec4(0u);
}

Vertex fetchVertex(Mesh mesh, uvec4 slot, uint vertex) {
  return storedAttributes(mesh, vertex).rest;
}
#endif
