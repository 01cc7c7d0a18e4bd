// Perspective-correct weights of a primitive's corners, in homogeneous coordinates, so corners behind the eye need no
// clipping: Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997.
#include <frameplan/view.glsl>
#include "../raster/snapping.glsl"

// The corners in pixels from one pixel's centre, with y up, times their w.
struct Corners {
  vec3 x;
  vec3 y;
  vec3 w;
};

Corners cornersAround(ivec2 pixel, Object object, vec3 positionA, vec3 positionB, vec3 positionC) {
  vec4 a = clipOf(view.viewProjection, object, positionA);
  vec4 b = clipOf(view.viewProjection, object, positionB);
  vec4 c = clipOf(view.viewProjection, object, positionC);
  vec2 middle = 0.5 * view.size, centre = (vec2(pixel) + 0.5 - middle) * vec2(1.0, -1.0);
  // Scaled so that products stay in range, whatever the scene's units.
  float scale = 1.0 / max(max(abs(a.w), abs(b.w)), abs(c.w));
  vec3 w = vec3(a.w, b.w, c.w) * scale;
  return Corners(vec3(a.x, b.x, c.x) * (middle.x * scale) - centre.x * w, vec3(a.y, b.y, c.y) * (middle.y * scale) - centre.y * w, w);
}

bool isFrontFacing(Corners corners) {
  return dot(cross(corners.x, corners.y), corners.w) >= 0.0;
}

// The weights of the second and third corners, `offset` pixels to the right and down.
vec2 weightsAt(Corners corners, uint cornerCount, vec2 offset) {
  vec3 x = corners.x - offset.x * corners.w, y = corners.y + offset.y * corners.w;
  vec3 areas = cross(x, y);
  float total = areas.x + areas.y + areas.z;
  vec2 along = vec2(x.x - x.y, y.x - y.y);
  vec2 onLine = vec2(dot(vec2(x.x, y.x), along) / max(dot(along, along), 1e-30), 0.0);
  return cornerCount < 3u ? onLine : abs(total) > 1e-30 ? areas.yz / total : vec2(0.0);
}

// How those weights change over `offset`. Subtracting two sets would lose it on a triangle of many kilometres.
vec2 weightsChange(Corners corners, uint cornerCount, vec2 weights, vec2 offset) {
  vec3 change = offset.y * cross(corners.x, corners.w) - offset.x * cross(corners.w, corners.y);
  float totalChange = dot(change, vec3(1.0)), total = dot(cross(corners.x, corners.y), vec3(1.0)) + totalChange;
  vec2 onLine = weightsAt(corners, cornerCount, offset) - weights;
  return cornerCount < 3u ? onLine : abs(total) > 1e-30 ? (change.yz - weights * totalChange) / total : vec2(0.0);
}

// Rounding can put a pixel's centre just outside a sliver that covers it.
vec2 insideWeights(vec2 weights) {
  weights = clamp(weights, 0.0, 1.0);
  return weights / max(weights.x + weights.y, 1.0);
}

// What all three corners share stays exact.
#define INTERPOLATE(a, b, c, weights) ((a) + ((b) - (a)) * (weights).x + ((c) - (a)) * (weights).y)
