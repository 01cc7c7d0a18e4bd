// The weights of a bilateral filter over the G-buffer, for light that changes slowly along a surface.
#include "g-buffer.glsl"

struct Plane {
  // In view space.
  vec3 point;
  // The same normal in the world, and in view space over the distance from the plane at which a pixel counts half.
  vec3 worldNormal;
  vec3 scaledNormal;
};

// `tolerance` is in metres. It is at least eight pixels' worth.
Plane planeAt(ivec2 pixel, float depth, float tolerance) {
  vec3 point = viewPointAt(pixel, depth), normal = loadGloss(pixel).xyz;
  return Plane(point, normal, normal * mat3(view.viewToWorld) / max(tolerance, 8.0 * pixelMetresAt(-point.z)));
}

// Another pixel counts if it lies in the plane and faces the same way. No weight is 0, so that some pixel always does.
float likenessOf(Plane plane, ivec2 other) {
  float depth = loadDepth(other), offPlane = dot(viewPointAt(other, depth) - plane.point, plane.scaledNormal);
  float facing = max(dot(loadGloss(other).xyz, plane.worldNormal), 0.0);
  if (depth == 0.0) return 1e-12;
  return (0.002 + facing * facing * facing * facing) / (1.0 + min(offPlane * offPlane * offPlane * offPlane, 1e6));
}
