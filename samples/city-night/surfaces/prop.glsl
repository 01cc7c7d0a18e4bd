// Vehicles, signs and furniture.
#include "parts.glsl"

// The object's data holds the length of the signals' cycle and this street's offset in it, in seconds.
vec3 signalLight(SurfacePoint point) {
  float phase = fract((sceneTimeModulo(point.data.x) + point.data.y) / point.data.x);
  int shown = phase < 0.38 ? 0 : phase < 0.48 ? 1 : 2;
  if (int(round(point.vertexColor.r * 2.0)) != shown) return vec3(0.0);
  return shown == 0 ? vec3(1.0, 40.0, 18.0) : shown == 1 ? vec3(60.0, 24.0, 1.0) : vec3(60.0, 1.5, 0.8);
}

void shadeSurface(SurfacePoint point, inout Surface surface) {
  int part = partOf(point);
  vec3 color = point.vertexColor.rgb;
  bool isTinted = part == PART_TINTED || part == PART_LACQUER;
  bool glows = (part >= PART_LAMP && part <= PART_SIGNAL) || part == PART_BEACON || part == PART_BULB;
  surface.baseColor = glows ? color * 0.08 : isTinted ? color * point.tint : color;
  surface.roughness = part == PART_GLASS ? 0.08 : part == PART_LACQUER ? 0.22 : 0.6;
  surface.metallic = part == PART_LACQUER ? 0.65 : 0.0;

  surface.emissive = surface.baseColor * (1.0 - surface.metallic) * streetGlow(point, surface.normal);
  // A vehicle's first datum says whether it is being driven.
  if (part == PART_LAMP) surface.emissive += color * 120.0 * point.data.x;
  if (part == PART_NEON) surface.emissive = color * point.tint * 36.0;
  if (part == PART_BULB) surface.emissive = color * point.tint * 260.0;
  if (part == PART_PANEL) surface.emissive = color * 5.0;
  if (part == PART_SIGNAL) surface.emissive = signalLight(point);
  if (part == PART_BEACON) surface.emissive = beacon(point.data.y / 256.0);
}
