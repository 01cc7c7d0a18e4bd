// Penumbras that widen with the distance from the caster: Fernando, "Percentage-Closer Soft Shadows", 2005.
#include "sampling.glsl"

// In texels. The narrowest filter hides the texels' steps.
const float kLeastPenumbra = 1.1, kWidestPenumbra = 12.0;

// A receiver's place in a shadow map, whose depth is reversed.
struct ShadowPoint {
  vec2 texel;
  float layer;
  float depth;
  // How much nearer the receiver itself may be, for each texel away.
  float slope;
  // The least and the greatest texel that may be read.
  vec4 bounds;
};

// Anti-aliasing averages the turns of the filter. Without it they would show as grain.
mat2 shadowFilterAt(ivec2 pixel) {
  float angle = view.phase == 0.0 ? 0.4 : 2.0 * kPi * evenNoiseAt(pixel).y;
  return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

// The tangent of the angle between a normal and the light, with room for a surface that is bumpier than its normal.
// It is limited, or grazing light would leak in where a wall meets a roof.
float tangentOf(float cosine) {
  return min(sqrt(max(1.0 - cosine * cosine, 0.0)) / max(cosine, 0.01), 3.0) + 0.3;
}

// One bilinear tap: 1 in light and 0 in shadow. GLSL can compare in an array only with gradients, which is slower than
// gathering.
float shadowTap(texture2DArray map, ShadowPoint point, vec2 offset) {
  vec2 texel = clamp(point.texel + offset, point.bounds.xy, point.bounds.zw) + 0.5, corner = floor(texel);
  float depth = point.depth + point.slope * max(length(offset) - 1.0, 0.0);
  vec4 lit = step(textureGather(sampler2DArray(map, NEAREST_CLAMP), vec3(corner / vec2(textureSize(map, 0).xy), point.layer)), vec4(depth));
  vec2 rows = mix(lit.wx, lit.zy, texel.x - corner.x);
  return mix(rows.x, rows.y, texel.y - corner.y);
}

// The mean depth of the casters within `radius` texels, or the receiver's own if there are none.
float blockerDepth(texture2DArray map, ShadowPoint point, mat2 turn, float radius, const uint taps) {
  vec2 sum = vec2(0.0);
  for (uint tap = 0u; tap < taps; tap++) {
    vec2 offset = turn * spiralPoint(tap, taps - 1u, vec2(0.0)) * radius;
    vec2 texel = clamp(point.texel + offset, point.bounds.xy, point.bounds.zw);
    float depth = texelFetch(map, ivec3(texel, point.layer), 0).r;
    if (depth > point.depth + point.slope * length(offset)) sum += vec2(depth, 1.0);
  }
  return sum.y > 0.0 ? sum.x / sum.y : point.depth;
}

// Percentage-closer filtering (PCF): Reeves et al., "Rendering Antialiased Shadows with Depth Maps", 1987.
float filterShadow(texture2DArray map, ShadowPoint point, mat2 turn, float radius, const uint taps) {
  float lit = 0.0;
  // Opposite taps in pairs, so that a straight edge stays where it is.
  for (uint tap = 0u; tap < taps; tap++) {
    vec2 offset = turn * spiralPoint(tap / 2u, taps / 2u, vec2(0.0, 0.5)) * (tap % 2u == 0u ? 1.0 : -1.0);
    lit += shadowTap(map, point, offset * clamp(radius, kLeastPenumbra, kWidestPenumbra));
  }
  return lit / float(taps);
}
