#include "patterns.glsl"

// The waves repeat after this many cells, and each has drifted a whole number of repeats after that many seconds.
const float WAVE_CELLS = 128.0;
const float WAVE_SECONDS = 12800.0;

// The bay: a dark mirror, with a swell that draws each reflected light out into a streak.
void shadeSurface(SurfacePoint point, inout Surface surface) {
  vec2 world = point.worldPosition.xz;
  vec2 footprint = footprintOf(world);
  float time = sceneTimeModulo(WAVE_SECONDS);
  vec2 swell = tiledNoise(world * vec2(0.05, 0.22) + time * vec2(0.02, 0.15), WAVE_CELLS).xy - 0.5;
  vec2 ripple = tiledNoise(world * vec2(0.3, 0.9) - time * vec2(0.1, 0.5), WAVE_CELLS).xy - 0.5;
  vec2 tilt = 0.03 * swell * resolved(footprint.y * 0.22) + 0.04 * ripple * resolved(footprint.y * 0.9);
  surface.baseColor = vec3(0.16, 0.2, 0.24);
  surface.normal = normalize(vec3(tilt.x, 1.0, tilt.y));
  surface.roughness = 0.1;
  surface.metallic = 1.0;
}
