// The tables of Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique", 2020. Lengths are
// in kilometres. A ray is a height and the sine of its elevation there.
#include <frameplan/daylight.glsl>

// Towards the sun. Across is the root of the sine above the horizon's, and down the root of the height.
uniform texture2D opticalDepth;
// The mean radiance after two or more scatterings, for one lux of sun. It holds logarithms, since twilight spans more
// than half floats do. Across is the signed root of the sun's sine, and down the root of the height.
uniform texture2D multipleScattering;

// The signed root of the sine of the lowest sun that lights the sky.
const float kLowestSun = -0.6;

float horizonSineAt(float height) {
  return -sqrt(height * (2.0 * kGroundRadius + height)) / (kGroundRadius + height);
}

// The distance to space, for a ray that misses the ground.
float spanToSpace(float height, float sine) {
  float rise = (kGroundRadius + height) * sine;
  return sqrt(max(rise * rise + (kAirDepth - height) * (2.0 * kGroundRadius + kAirDepth + height), 0.0)) - rise;
}

float spanToGround(float height, float sine) {
  float rise = (kGroundRadius + height) * sine;
  return -rise - sqrt(max(rise * rise - height * (2.0 * kGroundRadius + height), 0.0));
}

// One step of a march. Steps are shortest near the ray's start.
struct Stride {
  float distance;
  float span;
  float height;
};

Stride strideOf(float height, float sine, float span, int index, int count) {
  float share = (float(index) + 0.5) / float(count), distance = span * share * share;
  float radius = kGroundRadius + height, growth = distance * (distance + 2.0 * radius * sine);
  // This form does not subtract two radii, which would leave few digits.
  float climb = growth / (sqrt(radius * radius + growth) + radius);
  return Stride(distance, 2.0 * span * share / float(count), clamp(height + climb, 0.0, kAirDepth));
}

// The sun's sine further along a ray, since the vertical turns. `cosine` is between the ray and the sun.
float sunSineAt(Stride stride, float height, float sunSine, float cosine) {
  return ((kGroundRadius + height) * sunSine + stride.distance * cosine) / (kGroundRadius + stride.height);
}

// The share of the sun's light that arrives. The Earth's shadow has a soft edge.
vec3 sunlightAt(float height, float sunSine) {
  float horizon = horizonSineAt(height);
  vec2 shares = sqrt(clamp(vec2((sunSine - horizon) / (1.0 - horizon), height / kAirDepth), 0.0, 1.0));
  vec3 depth = textureLod(sampler2D(opticalDepth, LINEAR_CLAMP), tableUvOf(shares, textureSize(opticalDepth, 0)), 0.0).rgb;
  return exp(-depth) * smoothstep(-0.008, 0.004, sunSine - horizon);
}

vec3 multipleScatteringAt(float height, float sunSine) {
  float across = (sign(sunSine) * sqrt(abs(sunSine)) - kLowestSun) / (1.0 - kLowestSun);
  vec2 uv = tableUvOf(vec2(across, sqrt(height / kAirDepth)), textureSize(multipleScattering, 0));
  return exp2(textureLod(sampler2D(multipleScattering, LINEAR_CLAMP), uv, 0.0).rgb);
}

// The integral of transmittance over a stride of even air. It leaves `transmittance` as it is at the stride's end.
vec3 crossAir(vec3 air, float span, inout vec3 transmittance) {
  vec3 depth = extinctionOf(air) * span, kept = exp(-depth);
  vec3 mean = mix((1.0 - kept) / max(depth, 1e-2), 1.0 - 0.5 * depth, lessThan(depth, vec3(1e-2)));
  vec3 integral = transmittance * mean * span;
  transmittance *= kept;
  return integral;
}
