#include "g-buffer.glsl"
#include "view.glsl"

// The difference between two linear depths, as a fraction of the frustum's height at the nearer one.
float gapBetween(float one, float other) {
  return abs(one - other) / (2.0 * halfExtentAt(min(one, other)).y);
}

// Depth-aware (joint bilateral) upsampling of a half-resolution texture, which also blurs it: Kopf et al., "Joint
// Bilateral Upsampling", 2007.
vec3 upsample(texture2D halfSize, ivec2 pixel) {
  ivec2 last = textureSize(halfSize, 0) - 1;
  float own = distanceAt(loadDepth(pixel));
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < 9; tap++) {
    ivec2 texel = clamp(pixel / 2 + ivec2(tap % 3, tap / 3) - 1, ivec2(0), last);
    vec2 offset = vec2(texel * 2 - pixel);
    float gap = min(gapBetween(own, distanceAt(loadDepth(texel * 2))), 100.0);
    sum += vec4(texelFetch(halfSize, texel, 0).rgb, 1.0) / ((4.0 + dot(offset, offset)) * (1e-3 + gap * gap));
  }
  return sum.rgb / sum.a;
}
