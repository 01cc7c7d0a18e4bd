// Finds the vertices of a draw's primitives.
#include "../draws/sprite.glsl"
#include "../draws/vertex.glsl"
#include "draw-table.glsl"
#include <displacement>

readonly buffer Indices { uint indices[]; };

Mesh meshOf(Draw draw) {
  return Mesh(draw.firstWord, draw.pose, draw.flags);
}

// A line or a point repeats its last corner.
uint vertexAt(Draw draw, uint primitive, uint corner) {
  uint corners = cornersOf(draw.flags);
  return indices[draw.firstIndex + primitive * corners + min(corner, corners - 1u)];
}

// Those of its placed vertices.
mat3 fetchPositions(Draw draw, uint object, uint primitive) {
  Mesh mesh = meshOf(draw);
  uvec4 slot = slotFor(mesh, object);
  uvec3 corners = uvec3(vertexAt(draw, primitive, 0u), vertexAt(draw, primitive, 1u), vertexAt(draw, primitive, 2u));
#if POSED && !DISPLACED
  if (isCached(mesh, slot, max(max(corners.x, corners.y), corners.z)))
    return mat3(cachedPosition(slot, corners.x), cachedPosition(slot, corners.y), cachedPosition(slot, corners.z));
#endif
  mat3 positions = mat3(0.0);
  CORNER_LOOP for (uint corner = 0u; corner < 3u; corner++, corners = corners.yzx) {
#if DISPLACED
    positions = mat3(positions[1], positions[2], placeVertex(mesh, loadObject(mesh, object), slot, corners.x).position);
#else
    positions = mat3(positions[1], positions[2], fetchVertex(mesh, slot, corners.x).position);
#endif
  }
  return positions;
}
