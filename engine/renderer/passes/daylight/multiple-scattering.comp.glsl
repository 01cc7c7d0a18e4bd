// Fills `multipleScattering` of scattering.glsl. A group makes one texel, and each of its threads follows one direction.
#include "scattering.glsl"

const uint kRings = 16u, kSpokes = 4u, kDirections = kRings * kSpokes;
layout(local_size_x = kDirections) in;
layout(rgba16f) uniform writeonly image2D result;

// The light that has scattered once, and the share of an even glow that scatters back.
shared vec3 scattered[kDirections];
shared vec3 returned[kDirections];

void main() {
  const int kSteps = 20;
  uint thread = gl_LocalInvocationIndex;
  vec2 shares = vec2(gl_WorkGroupID.xy) / vec2(imageSize(result) - 1);
  float root = mix(kLowestSun, 1.0, shares.x), sunSine = root * abs(root);
  float height = clamp(kAirDepth * shares.y * shares.y, 0.01, kAirDepth - 0.01);

  // Rings crowd about the horizon, where twilight comes from. Half of each is enough, by symmetry.
  float ring = (float(thread / kSpokes) + 0.5) * (2.0 / float(kRings)) - 1.0, sine = ring * abs(ring);
  float weight = 2.0 * abs(ring) / float(kDirections);
  float azimuth = kPi * (float(thread % kSpokes) + 0.5) / float(kSpokes);
  float cosine = sine * sunSine + sqrt(max((1.0 - sine * sine) * (1.0 - sunSine * sunSine), 0.0)) * cos(azimuth);
  bool hitsGround = sine < horizonSineAt(height);
  float span = hitsGround ? spanToGround(height, sine) : spanToSpace(height, sine);

  vec3 light = vec3(0.0), glow = vec3(0.0), transmittance = vec3(1.0);
  for (int index = 0; index < kSteps; index++) {
    Stride stride = strideOf(height, sine, span, index, kSteps);
    vec3 air = airAt(stride.height);
    vec3 scattering = (kRayleigh * air.x + kMie * (kMieAlbedo * air.y)) * crossAir(air, stride.span, transmittance);
    light += scattering * sunlightAt(stride.height, sunSineAt(stride, height, sunSine, cosine)) / (4.0 * kPi);
    glow += scattering;
  }
  if (hitsGround) {
    float groundSine = sunSineAt(Stride(span, 0.0, 0.0), height, sunSine, cosine);
    light += transmittance * kGroundAlbedo * sunlightAt(0.0, groundSine) * (max(groundSine, 0.0) / kPi);
  }
  scattered[thread] = light * weight;
  returned[thread] = glow * weight;
  barrier();
  if (thread != 0u) return;

  light = glow = vec3(0.0);
  for (uint direction = 0u; direction < kDirections; direction++) {
    light += scattered[direction];
    glow += returned[direction];
  }
  // All further orders are a geometric series.
  imageStore(result, ivec2(gl_WorkGroupID.xy), vec4(log2(max(light / (1.0 - glow), 1e-12)), 0.0));
}
