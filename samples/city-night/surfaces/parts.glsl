// What a face is made of: the numbers of meshes/paints.ts.
const int PART_MATTE = 0;
const int PART_TINTED = 1;
const int PART_LACQUER = 2;
const int PART_GLASS = 3;
const int PART_LAMP = 4;
const int PART_NEON = 5;
const int PART_PANEL = 6;
const int PART_SIGNAL = 7;
const int PART_FOLIAGE = 8;
const int PART_BEACON = 9;
const int PART_WINDOWS = 10;
const int PART_SHOPS = 11;
const int PART_ROOF = 12;
const int PART_FLOODLIT = 13;
const int PART_ROAD = 14;
const int PART_PAVEMENT = 15;
const int PART_LAWN = 16;
const int PART_BULB = 17;
const int PART_SKIN = 18;
const int PART_TROUSERS = 19;
const int PART_HAIR = 20;

int partOf(SurfacePoint point) {
  return int(round(point.vertexColor.a * 255.0));
}

// A distant street has lost its signs, shop windows and glints to the levels of detail. Its glow makes up for them.
float farBoost(SurfacePoint point) {
  return 1.0 + 4.0 * smoothstep(120.0, 700.0, length(point.toEye));
}

// Light that has bounced off the streets, as the radiance of a white surface. No light in the scene accounts for it.
vec3 streetGlow(SurfacePoint point, vec3 normal) {
  float height = max(point.worldPosition.y, 0.0);
  float glow = 0.4 * exp2(-height / 9.0) * farBoost(point) + 0.22 * exp2(-height / 70.0);
  return vec3(1.0, 0.6, 0.34) * glow * (1.0 - 0.6 * normal.y);
}

// An aircraft warning light. `phase` keeps neighbours out of step.
vec3 beacon(float phase) {
  return vec3(50.0, 1.0, 0.5) * (0.15 + smoothstep(0.1, 0.3, abs(fract(sceneTimeModulo(2.0) * 0.5 + phase) - 0.5)));
}
