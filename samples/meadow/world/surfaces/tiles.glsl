// Clay tiles, with some moss. The mesh has the courses, 0.18 m apart.
#include "patterns.glsl"

void shadeSurface(SurfacePoint point, inout Surface surface) {
  vec2 at = point.localPosition.xz;
  float course = floor(abs(at.y) / 0.18 - 0.01);
  vec2 cell = vec2(at.x / 0.2 + 0.5 * course, course);
  vec4 tile = dice(cell), weather = noise(at * 0.9), spots = noise(at * 14.0);
  vec3 clay = mix(vec3(0.24, 0.105, 0.065), vec3(0.14, 0.08, 0.06), tile.x) * (1.0 + 0.2 * weather.x + 0.15 * spots.x);
  clay = mix(clay, vec3(0.11, 0.11, 0.05), 0.7 * smoothstep(0.3, 1.0, weather.y + 0.5 * spots.y));
  surface.baseColor = clay * mix(0.35, 1.0, smoothstep(0.0, 0.08, fract(cell.x)));
  surface.normal = normalize(surface.normal + 0.12 * (tile.yzw - 0.5));
  surface.roughness = 0.8;
}
