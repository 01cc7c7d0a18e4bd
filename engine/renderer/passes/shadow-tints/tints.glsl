// Reads the atlas of shadow-tints.ts, for shading.glsl.
#include <frameplan/lamp-shadow.glsl>
#include <frameplan/sun-shadow.glsl>

uniform texture2D shadowTints;
uniform texture2D tintDepths;

// The share of light that reaches a point of a shadow map, which is at `corner` in the atlas and `scale` times as large.
// The filter is a quadratic B-spline, as wide as the narrowest of the shadow map's.
vec3 tintAt(ShadowPoint point, vec2 corner, float scale) {
  vec2 centre = corner + point.texel * scale;
  vec4 bounds = corner.xyxy + point.bounds * scale;
  vec3 passed = vec3(0.0);
  [[dont_unroll]] for (int tap = 0; tap < 9; tap++) {
    vec2 texel = floor(centre) + vec2(tap % 3, tap / 3) - 0.5, apart = abs(texel - centre);
    vec2 weights = mix(0.75 - apart * apart, 0.5 * (1.5 - apart) * (1.5 - apart), step(0.5, apart));
    ivec2 at = ivec2(clamp(texel, bounds.xy, bounds.zw));
    bool isBehind = texelFetch(tintDepths, at, 0).r > point.depth + point.slope * length(apart) / scale;
    passed += weights.x * weights.y * (isBehind ? exp2(-texelFetch(shadowTints, at, 0).rgb) : vec3(1.0));
  }
  return passed;
}

// A view with no atlas has a placeholder of one texel.
bool hasTints() {
  return textureSize(shadowTints, 0).x > 1;
}

vec3 sunTint(int cascade, vec3 position, vec3 normal) {
  int size = textureSize(shadowMap, 0).x;
  return hasTints() ? tintAt(sunReceiver(cascade, position, normal), vec2(cascade * (size / 2), 0.0), float(size / 2) / float(size)) : vec3(1.0);
}

vec3 lampTint(Light light, vec3 position, vec3 normal) {
  float texelMetres;
  return hasTints() ? tintAt(lampReceiver(light, position, normal, texelMetres), vec2(0.0, textureSize(shadowMap, 0).x / 2), 0.5) : vec3(1.0);
}
