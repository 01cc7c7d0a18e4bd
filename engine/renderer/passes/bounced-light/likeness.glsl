#include <frameplan/g-buffer.glsl>

// How much another pixel's bounced light counts for a point in view space: only if it lies in the same plane, and faces
// the same way.
float likenessOf(ivec2 other, vec3 point, vec3 worldNormal, vec3 normal) {
  float offPlane = dot(viewPointAt(other, loadDepth(other)) - point, normal) / (8.0 * pixelMetresAt(-point.z));
  float facing = max(dot(loadGloss(other).xyz, worldNormal), 0.0);
  return (0.002 + facing * facing * facing * facing) / (1.0 + min(offPlane * offPlane * offPlane * offPlane, 1e6));
}
