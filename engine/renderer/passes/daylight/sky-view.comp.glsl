// Fills `skyView` of glsl/daylight.glsl, for an eye at sea level.
#include <frameplan/image-pass.glsl>
#include "scattering.glsl"

// The nits that a texel of 1 stands for.
layout(push_constant) uniform Constants { float unit; };

// In nits at the zenith. It is as bright as a moonlit sky, so that shapes still show beside a lamp.
const vec3 kAirglow = vec3(0.0055, 0.0078, 0.015);

float rayleighPhase(float cosine) {
  return 3.0 / (16.0 * kPi) * (1.0 + cosine * cosine);
}

// Cornette and Shanks, "Physically Reasonable Analytic Expression for the Single-Scattering Phase Function", 1992.
float miePhase(float cosine) {
  const float kG = 0.78, kSquared = kG * kG;
  return 2.0 * rayleighPhase(cosine) * (1.0 - kSquared) / ((2.0 + kSquared) * pow(1.0 + kSquared - 2.0 * kG * cosine, 1.5));
}

vec4 shadeTexel(ivec2 texel) {
  const int kSteps = 32;
  vec2 shares = vec2(texel) / vec2(imageSize(result) - 1);
  // Fog and haze take the horizon's colour. Its last degree is a dark red band at dusk, which would tint them all.
  const float kLowest = 0.025;
  float elevation = length(vec2(0.5 * kPi * shares.y * shares.y, kLowest)), sine = sin(elevation);
  float cosine = sine * view.daySun.y + cos(elevation) * length(view.daySun.xz) * (1.0 - 2.0 * shares.x * shares.x);
  vec2 phases = vec2(rayleighPhase(cosine), miePhase(cosine));
  float span = spanToSpace(0.0, sine);

  vec3 light = vec3(0.0), transmittance = vec3(1.0);
  for (int index = 0; index < kSteps; index++) {
    Stride stride = strideOf(0.0, sine, span, index, kSteps);
    float sunSine = sunSineAt(stride, 0.0, view.daySun.y, cosine);
    vec3 air = airAt(stride.height), rayleigh = kRayleigh * air.x, mie = kMie * (kMieAlbedo * air.y);
    vec3 once = (rayleigh * phases.x + mie * phases.y) * sunlightAt(stride.height, sunSine);
    light += (once + (rayleigh + mie) * multipleScatteringAt(stride.height, sunSine)) * crossAir(air, stride.span, transmittance);
  }
  // A low line of sight crosses more of the glowing layer.
  return vec4((light * kSolarIlluminance + kAirglow * (1.0 + exp(-4.0 * sine))) / unit, 1.0);
}
