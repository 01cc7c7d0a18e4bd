#include <frameplan/view.glsl>
#include "streak.glsl"

readonly buffer Streaks { Streak streaks[]; };
// From -1 to 1, across and along.
layout(location = 0) out vec2 place;
layout(location = 1) flat out vec3 color;
layout(location = 2) out float linearDepth;

void main() {
  Streak streak = streaks[gl_VertexIndex / 6];
  // Corners 0, 1, 2 and 1, 2, 3.
  int corner = gl_VertexIndex % 3 + gl_VertexIndex % 6 / 3;
  place = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
  vec3 position = place.y < 0.0 ? streak.tail : streak.head;
  linearDepth = -worldToView(position).z;

  // A streak thinner than a pixel would alias, so clamp its width and dim it to compensate.
  vec3 sight = worldSightTo(streak.head);
  float halfWidth = max(streak.width, 1.1 * pixelMetresAt(length(sight)));
  color = streak.color.rgb * (streak.width / halfWidth);
  vec3 across = cross(streak.head - streak.tail, sight);
  gl_Position = view.viewProjection * vec4(position + across * (place.x * halfWidth / max(length(across), 1e-9)), 1.0);
}
