// The stable API for the shaders of custom passes. The files that it includes are internal, and may change.
#include "g-buffer.glsl"
#include "periodic.glsl"
#include "view.glsl"

// These need `graph.view`, as does `float sceneTimeModulo(float period)`. Positions are in world space.

vec2 pictureSize() {
  return view.size;
}

float sceneTime() {
  return view.time;
}

// Turns nits into the values of `graph.color` before the tone map.
float cameraExposure() {
  return view.exposure;
}

vec3 cameraPosition() {
  return view.origin + view.eye;
}

// For gl_Position.
vec4 worldToClip(vec3 position) {
  return view.viewProjection * vec4(position - view.origin, 1.0);
}

// These need `graph.gBuffer` too, as does `Surface loadSurface(ivec2 pixel)`. Pixels count from the top left corner.

bool isBackground(ivec2 pixel) {
  return loadDepth(pixel) == 0.0;
}

// Linear depth, along the camera's axis.
float loadDistance(ivec2 pixel) {
  return distanceAt(loadDepth(pixel));
}

vec3 loadPosition(ivec2 pixel) {
  return view.origin + viewToWorld(viewPointAt(pixel, loadDepth(pixel)));
}

// Each coordinate from 0 up to `period`, as precise far from the world's origin as near it.
vec3 loadPositionModulo(ivec2 pixel, float period) {
  return frameplanPlaceModulo(viewToWorld(viewPointAt(pixel, loadDepth(pixel))), period);
}
