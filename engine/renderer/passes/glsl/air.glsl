// The Earth's air on a clear day: molecules (Rayleigh), haze (Mie) and ozone, layered as in Bruneton, "A Qualitative
// and Quantitative Evaluation of 8 Clear Sky Models", 2017. It must match scene/daylight/sunlight.ts.

// In lux, above the air.
const float kSolarIlluminance = 128000.0;
// In kilometres.
const float kGroundRadius = 6360.0, kAirDepth = 100.0, kRayleighHeight = 8.0, kMieHeight = 1.2, kOzonePeak = 25.0, kOzoneReach = 15.0;
// Extinction per kilometre, where each is densest, for the sRGB primaries.
const vec3 kRayleigh = vec3(0.0066, 0.0127, 0.0304), kMie = vec3(0.014, 0.016, 0.019), kOzone = vec3(0.0027, 0.002, 0.0001);
const float kMieAlbedo = 0.98;
const vec3 kGroundAlbedo = vec3(0.2, 0.2, 0.18);

// The densities of molecules, haze and ozone, from 0 to 1.
vec3 airAt(float height) {
  return vec3(exp(-height / vec2(kRayleighHeight, kMieHeight)), max(1.0 - abs(height - kOzonePeak) / kOzoneReach, 0.0));
}

vec3 extinctionOf(vec3 air) {
  return mat3(kRayleigh, kMie, kOzone) * air;
}
