// A particle as one view draws it.
#include <frameplan/view.glsl>

struct Quad {
  vec3 centre;
  // Within this many metres of the surface behind it, it fades.
  float softness;
  // Half of each side.
  vec3 right;
  uint style;
  vec3 up;
  float frame;
  // At each corner, as half floats: pre-exposed, and with premultiplied alpha.
  uvec2 colors[4];
};

// From -1 to 1, to the right and up.
vec2 placeOfCorner(int corner) {
  return vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
}

uvec2 packCorner(vec4 color) {
  color = clamp(color, 0.0, 60000.0);
  return uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba));
}

// A particle thinner than a pixel would alias, so it is widened to this, and dimmed to compensate.
float visibleRadius(float radius, vec3 position) {
  return max(radius, 1.1 * pixelMetresAt(length(worldSightTo(position))));
}
