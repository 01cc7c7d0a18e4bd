// Cascaded shadow maps: Dimitrov, "Cascaded Shadow Maps", 2007.
#include "soft-shadow.glsl"

uniform texture2DArray shadowMap;
// shadow/fit-cascades.ts fills it.
uniform SunShadow {
  mat4 matrices[4];
  // Each cascade's span along the camera's axis. The last one's middle is the eye.
  vec4 middles;
  vec4 reaches;
  // Each cascade's texel size, in metres.
  vec4 texels;
  float cascades;
  // The depth of one texel's width.
  float texelDepth;
  float contactSteps;
  // Shadows fade out towards this distance.
  float reach;
} sunShadow;

// The share of a cascade's span in which it gives way to the next.
const float kCascadeBlend = 0.12;
// The sun's angular radius, in radians.
const float kSunAngle = 0.0047;

// 0 where shadows are whole, and 1 where there are none.
float sunShadowFade(float distance) {
  if (sunShadow.cascades == 0.0 || distance > 1.001 * sunShadow.reaches.w) return 1.0;
  return smoothstep(1.0 - kCascadeBlend, 1.0, distance / sunShadow.reach);
}

// `noise` dithers between cascades.
int cascadeAt(float distance, float noise) {
  vec4 isOutside = step(sunShadow.reaches, abs(distance - sunShadow.middles) * (1.0 + kCascadeBlend * noise));
  return min(isOutside.x == 0.0 ? 0 : isOutside.y == 0.0 ? 1 : isOutside.z == 0.0 ? 2 : 3, int(sunShadow.cascades) - 1);
}

ShadowPoint sunShadowPoint(int cascade, vec3 position) {
  vec3 clip = (sunShadow.matrices[cascade] * vec4(position, 1.0)).xyz;
  float size = float(textureSize(shadowMap, 0).x);
  vec2 texel = (clip.xy * vec2(0.5, -0.5) + 0.5) * size;
  return ShadowPoint(texel, float(cascade), clip.z + 0.05 * sunShadow.texelDepth, 0.0, vec2(0.5, size - 0.5).xxyy);
}

// The same for a surface, which must not shadow itself.
ShadowPoint sunReceiver(int cascade, vec3 position, vec3 normal) {
  ShadowPoint point = sunShadowPoint(cascade, position + normal * (1.5 * sunShadow.texels[cascade]));
  point.slope = sunShadow.texelDepth * tangentOf(dot(normal, view.sunDirection));
  return point;
}

// 1 in light and 0 in shadow.
float sunVisibility(int cascade, vec3 position, vec3 normal, mat2 turn) {
  ShadowPoint point = sunReceiver(cascade, position, normal);
  float texelsPerDepth = max(view.sunDisc, kSunAngle) / sunShadow.texelDepth;
  float search = min((1.0 - point.depth) * texelsPerDepth, kWidestPenumbra), radius = 0.0;
  if (search > kLeastPenumbra) radius = (blockerDepth(shadowMap, point, turn, search, 8u) - point.depth) * texelsPerDepth;
  return filterShadow(shadowMap, point, turn, radius, 10u);
}
