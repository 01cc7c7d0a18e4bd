// Courses of rough limestone, in mortar.
#include "patterns.glsl"

void shadeSurface(SurfacePoint point, inout Surface surface) {
  vec2 at = planar(point);
  vec4 stains = noise(at * 0.8), wobble = noise(at * 5.0), grain = noise(at * 33.0);
  float course = (at.y + 0.02 * wobble.x) / 0.19 + 0.25 * sin(at.y * 9.0);
  vec4 row = dice(vec2(0.0, course));
  float along = (at.x + 0.025 * wobble.y) / (0.3 + 0.2 * row.x) + 9.0 * row.y;
  vec2 cell = vec2(along + 0.3 * sin(along * 2.3), course);
  vec2 inset = (0.5 - abs(fract(cell) - 0.5)) * vec2(0.4, 0.19);
  float face = smoothstep(0.004, 0.018, min(inset.x, inset.y) + 0.004 * grain.x);
  vec4 stone = dice(cell);
  vec3 color = mix(vec3(0.33, 0.31, 0.27), vec3(0.42, 0.34, 0.23), stone.x) * (0.75 + 0.45 * stone.y);
  // Rain splashes the foot of the wall.
  float damp = mix(0.65, 1.0, smoothstep(0.0, 0.8, point.localPosition.y + 0.3 * stains.y));
  surface.baseColor = mix(vec3(0.2, 0.185, 0.16), color, face) * damp * (1.0 + 0.12 * (stains.x + wobble.z + grain.y));
  vec3 bevel = vec3(0.0, (fract(course) - 0.5) * (1.0 - smoothstep(0.0, 0.035, inset.y)), 0.0);
  surface.normal = normalize(surface.normal + bevel + 0.08 * (stone.xzw - 0.5 + wobble.xzw + grain.xzw));
}
