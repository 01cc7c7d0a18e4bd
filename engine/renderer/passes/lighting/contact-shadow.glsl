// Screen-space contact shadows. A short march towards the sun finds the casters that its map is too coarse to hold.
#include <frameplan/g-buffer.glsl>
#include <frameplan/scene.glsl>
#include <frameplan/sun-shadow.glsl>

uniform texture2D pickMap;

// The map's normal offset and filter lose what is within about this many texels.
const float kContactTexels = 6.0;

// 1 in light and 0 in shadow.
float contactVisibility(int cascade, vec3 position, vec3 normal, float noise) {
  vec3 origin = worldToView(position), facing = normal * mat3(view.viewToWorld);
  float pixelMetres = pixelMetresAt(-origin.z);
  float reach = min(kContactTexels * sunShadow.texels[cascade], 0.05 * view.size.y * pixelMetres);
  // The map is as fine as the picture here.
  if (sunShadow.texels[cascade] < 0.5 * pixelMetres) return 1.0;
  vec3 ray = view.sunDirection * mat3(view.viewToWorld) * reach;
  for (float taken = 0.0; taken < sunShadow.contactSteps; taken++) {
    float along = (taken + noise) / sunShadow.contactSteps;
    vec3 point = origin + facing * pixelMetres + ray * along;
    ivec2 pixel = clampToPicture(ivec2(screenPointOf(point).xy));
    vec3 seen = viewPointAt(pixel, loadDepth(pixel));
    float behind = seen.z - point.z;
    // A caster is taken to be half as thick as the march is long. The receiver's own plane is none.
    if (behind <= 0.0 || behind > 0.5 * reach || dot(seen - origin, facing) < pixelMetres + 0.5 * dot(ray, facing) * along) continue;
    uint number = uint(texelFetch(pickMap, pixel, 0).x);
    if (number != 0u && castsShadow(objects[number - 1u])) return smoothstep(0.6, 1.0, along);
  }
  return 1.0;
}
