#include <frameplan/scene.glsl>
#include "../raster/draw-table.glsl"

// The box of pixels around an instance, and its nearest depth.
struct ScreenBounds {
  // False if it reaches behind the eye, and the rest means nothing.
  bool isBounded;
  bool isOutside;
  ivec2 first;
  ivec2 last;
  float nearest;
};

vec4 reachOf(mat3x4 axes) {
  return sqrt(axes[0] * axes[0] + axes[1] * axes[1] + axes[2] * axes[2]);
}

// The same across the line of sight to `middle`.
vec2 reachAcross(mat3x4 axes, vec2 middle) {
  mat3x2 across = mat3x2(axes[0].xy - middle * axes[0].w, axes[1].xy - middle * axes[1].w, axes[2].xy - middle * axes[2].w);
  return sqrt(across[0] * across[0] + across[1] * across[1] + across[2] * across[2]);
}

// Bounds the draw's sphere, which the object's matrix may have stretched, and all that it may be displaced to.
ScreenBounds boundInstance(mat4 projection, vec2 size, Object object, uint draw) {
  uint at = draw * kDrawWords + kSphere;
  vec4 sphere = uintBitsToFloat(uvec4(draws[at], draws[at + 1u], draws[at + 2u], draws[at + 3u]));
  vec4 centre = projection * vec4(toWorld(object, sphere.xyz), 1.0);
  mat3 stretch = transpose(mat3(object.rows[0].xyz, object.rows[1].xyz, object.rows[2].xyz));
  // A sprite may turn its longer side any way.
  if ((loadDraw(draw).flags & kSprite) != 0u) stretch = mat3(max(length(stretch[0]), length(stretch[1])));
  mat3x4 axes = mat3x4(projection) * stretch * sphere.w;
  vec4 reach = reachOf(axes);
  float margin = 0.0;
  if ((loadDraw(draw).flags & kDisplaced) != 0u) {
    margin = materials[materialOf(object)].maxDisplacement;
    reach += reachOf(mat3x4(projection)) * margin;
  }
  float nearW = centre.w - reach.w;
  if (!(nearW > 0.0)) return ScreenBounds(false, centre.w + reach.w < 0.0, ivec2(0), ivec2(0), 0.0);
  vec2 middle = centre.xy / centre.w;
  vec2 across = reachAcross(axes, middle);
  if (margin > 0.0) across += reachAcross(mat3x4(projection), middle) * margin;
  vec2 radius = across / nearW * 0.5 * size;
  vec2 pixel = (middle * vec2(0.5, -0.5) + 0.5) * size;
  // Half a pixel beyond the centres that it covers, which leaves room for snapping and for points.
  vec2 low = pixel - radius - 0.25, high = pixel + radius + 0.25;
  bool isOutside = any(lessThan(high, vec2(0.0))) || any(greaterThan(low, size));
  return ScreenBounds(true, isOutside, ivec2(clamp(low, vec2(0.0), size - 1.0)), ivec2(clamp(high, vec2(0.0), size - 1.0)), (centre.z + reach.z) / nearW);
}
