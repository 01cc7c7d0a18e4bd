// Buildings. The object's data holds its seed, and the percentage of its tenants who have the lights on.
#include "parts.glsl"
#include "shops.glsl"
#include "windows.glsl"

vec3 crownColor(vec4 choice) {
  if (choice.x < 0.62) return lampColor(choice.y);
  return accentColor(0.48 + 0.5 * choice.y);
}

void shadeSurface(SurfacePoint point, inout Surface surface) {
  int part = partOf(point);
  uint seed = hash(uint(round(point.data.x)));
  vec3 normal = surface.normal;
  vec3 ray = -normalize(point.toEye);
  Wall wall = Wall(point.uv, footprintOf(point.uv), vec3(dot(ray, vec3(normal.z, 0.0, -normal.x)), ray.y, -dot(ray, normal)), seed);

  // Rain streaks a wall from top to bottom, and pools on a roof.
  vec3 local = point.localPosition;
  vec4 stains = noise(part == PART_ROOF ? point.worldPosition.xz * 0.25 : vec2((local.x + local.z) * 0.6, local.y * 0.09));
  surface.baseColor = point.tint * (0.75 + 0.4 * stains.x);
  surface.roughness = 0.55 + 0.3 * stains.y;
  surface.metallic = 0.0;
  surface.emissive = vec3(0.0);

  vec4 choice = dice(seed);
  if (part == PART_WINDOWS) {
    shadeWindows(wall, point.vertexColor.rgb, round(point.data.y) / 100.0, surface);
  } else if (part == PART_SHOPS) {
    shadeShops(wall, surface);
  } else if (part == PART_ROOF) {
    surface.baseColor = vec3(0.06 + 0.2 * choice.z * choice.z) * (0.7 + 0.6 * stains.x);
  } else if (part == PART_NEON) {
    surface.emissive = crownColor(choice) * 16.0;
  } else if (part == PART_FLOODLIT) {
    float fall = 1.0 - 0.85 * point.uv.y;
    float ribs = 0.3 + 0.7 * stripes(point.uv.x * 5.0, 0.7, wall.footprint.x * 5.0);
    surface.emissive = crownColor(choice) * 8.0 * fall * fall * ribs;
  } else if (part == PART_BEACON) {
    surface.emissive = beacon(choice.w);
  } else if (part == PART_MATTE) {
    surface.baseColor = point.vertexColor.rgb;
  }
  surface.emissive += surface.baseColor * (1.0 - surface.metallic) * streetGlow(point, normal);
}
