// The octahedral encoding: Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
vec2 foldOctahedron(vec2 point) {
  return (1.0 - abs(point.yx)) * vec2(point.x < 0.0 ? -1.0 : 1.0, point.y < 0.0 ? -1.0 : 1.0);
}

// The pole is y, so that the ground, the most common reflector, encodes near 0, where half floats are most precise.
vec2 encodeNormal(vec3 normal) {
  vec2 point = normal.xz / (abs(normal.x) + abs(normal.y) + abs(normal.z));
  return normal.y < 0.0 ? foldOctahedron(point) : point;
}

vec3 decodeNormal(vec2 point) {
  float y = 1.0 - abs(point.x) - abs(point.y);
  vec2 xz = y < 0.0 ? foldOctahedron(point) : point;
  return normalize(vec3(xz.x, y, xz.y));
}

// Stored in place of roughness and metallic to mark an unlit surface.
const vec2 kUnlitGloss = vec2(1.0, -1.0);
