// One block's ground. The tint is its lamps' colour, and the first datum is 1 where those lamps carry no lights.
#include "parts.glsl"
#include "patterns.glsl"

// The measures of layout/street-grid.ts, from a street's centre line.
const float HALF_PITCH = 48.0;
const float LANE_WIDTH = 3.3;
const float KERB = 9.0;
const float STOP_LINE = 14.0;
const float LAMP_LINE = 7.0;
const float LAMP_SPACING = 28.0;
const float LAMP_HEIGHT = 8.0;
const float LAMP_CANDELA = 1800.0;

// A point on the nearest street.
struct Street {
  float across;   // from the centre line
  float along;    // from the middle of the block, in the direction of the traffic
  vec2 footprint; // of a pixel, across and along
};

Street nearestStreet(vec2 local) {
  vec2 footprint = footprintOf(local);
  if (abs(local.x) > abs(local.y)) return Street(HALF_PITCH - abs(local.x), local.y * sign(local.x), footprint);
  return Street(HALF_PITCH - abs(local.y), -local.x * sign(local.y), footprint.yx);
}

// The coverage of white and of yellow paint.
vec2 markings(Street street) {
  float across = street.across;
  vec2 pixel = street.footprint;
  float toJunction = HALF_PITCH - abs(street.along);
  float toStop = HALF_PITCH - STOP_LINE - street.along;
  float between = band(street.along, HALF_PITCH - STOP_LINE, pixel.y);
  float lanes = band(across - LANE_WIDTH, 0.07, pixel.x) * stripes(street.along / 7.0, 0.42, pixel.y / 7.0) +
                band(across - 2.0 * LANE_WIDTH, 0.05, pixel.x);
  float crossing = band(toJunction - 11.2, 1.6, pixel.y) * stripes(across / 1.1, 0.5, pixel.x / 1.1);
  float stop = band(toStop + 0.2, 0.2, pixel.y) * step(across, 2.0 * LANE_WIDTH);
  float arrowWidth = toStop < 5.5 ? 0.3 * max(toStop - 4.0, 0.0) : 0.09;
  float arrow = band(mod(across, LANE_WIDTH) - 0.5 * LANE_WIDTH, arrowWidth, pixel.x) *
                band(toStop - 6.2, 2.2, pixel.y) * step(across, 2.0 * LANE_WIDTH);
  return vec2(lanes * between + crossing + stop + arrow, band(across - 0.15, 0.06, pixel.x) * between);
}

// The illuminance from the nearest lamp on each side of the street.
float lampPools(Street street) {
  float along = abs(abs(street.along) - 0.5 * LAMP_SPACING) - 0.5 * LAMP_SPACING;
  vec2 across = street.across + vec2(-LAMP_LINE, LAMP_LINE);
  vec2 cosine = LAMP_HEIGHT * inversesqrt(across * across + along * along + LAMP_HEIGHT * LAMP_HEIGHT);
  return LAMP_CANDELA / (LAMP_HEIGHT * LAMP_HEIGHT) * dot(cosine * cosine, cosine * smoothstep(0.2, 0.8, cosine));
}

void shadeSurface(SurfacePoint point, inout Surface surface) {
  int part = partOf(point);
  Street street = nearestStreet(point.localPosition.xz);
  float footprint = max(street.footprint.x, street.footprint.y);
  vec2 world = point.worldPosition.xz;
  vec4 broad = noise(mat2(0.8, 0.6, -0.6, 0.8) * world * 0.21);
  vec4 medium = mix(vec4(0.5), noise(world * 1.1), resolved(footprint * 1.1));
  vec4 grain = mix(vec4(0.5), noise(world * 31.0), resolved(footprint * 18.0));
  float depth = 0.72 * broad.x + 0.22 * medium.x + 0.06 * grain.x;

  vec3 color;
  if (part == PART_ROAD) {
    vec2 paint = markings(street) * smoothstep(0.1, 0.45, 0.6 * medium.y + 0.4 * grain.y);
    color = vec3(0.034, 0.035, 0.04) * (0.6 + 0.45 * broad.y + 0.4 * grain.y);
    color = mix(mix(color, vec3(0.4), paint.x), vec3(0.42, 0.27, 0.03), paint.y);
    // Water gathers in the gutters and in the ruts that wheels wear.
    float rut = abs(fract(street.across * 2.0 / LANE_WIDTH) - 0.5);
    depth += 0.14 * smoothstep(KERB - 1.5, KERB, street.across) + 0.16 * (0.25 - rut) * resolved(footprint) - 0.08 * paint.x;
  } else if (part == PART_PAVEMENT) {
    // The kerb's face must not lie on the border between two slabs.
    vec2 slab = vec2(street.across + 0.001, street.along) / 0.9;
    float face = stripes(slab.x, 0.96, street.footprint.x / 0.9) * stripes(slab.y, 0.96, street.footprint.y / 0.9);
    float shade = mix(0.5, dice(hash(slab, 7u)).x, resolved(footprint));
    color = vec3(0.1, 0.098, 0.098) * (0.75 + 0.5 * shade) * (0.4 + 0.6 * face);
    color = mix(color, vec3(0.17), step(street.across, KERB + 0.25));
    depth += 0.1 * shade - 0.14;
  } else {
    vec2 fromMiddle = abs(point.localPosition.xz);
    float path = max(band(min(fromMiddle.x, fromMiddle.y), 1.8, footprint), band(length(fromMiddle) - 17.0, 1.2, footprint));
    color = mix(vec3(0.025, 0.06, 0.02) * (0.5 + broad.y), vec3(0.25, 0.22, 0.17), path);
    depth = 0.0;
  }

  float puddle = smoothstep(0.46, 0.58, depth);
  surface.baseColor = color * mix(1.0, 0.55, puddle);
  surface.roughness = mix(part == PART_LAWN ? 0.9 : 0.34 - 0.3 * depth + 0.12 * (grain.z - 0.5), 0.05, puddle);
  surface.metallic = 0.0;
  vec2 tilt = (grain.zw - 0.5) * mix(0.1, 0.008, puddle) + (medium.zw - 0.5) * 0.015;
  surface.normal = normalize(surface.normal + vec3(tilt.x, 0.0, tilt.y));

  // Shop windows spill onto the pavement everywhere.
  vec3 spill = vec3(1.0, 0.75, 0.5) * (0.25 + 1.2 * band(street.across - 13.0, 3.0, 3.0));
  vec3 pools = point.tint * lampPools(street) / 3.14159 * (round(point.data.x) + 0.6 * (farBoost(point) - 1.0));
  surface.emissive = surface.baseColor * (spill + pools);
}
