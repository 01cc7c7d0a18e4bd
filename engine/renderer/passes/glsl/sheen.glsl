// Cloth: Conty Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017, as in KHR_materials_sheen.
#include "sampling.glsl"

const float kLeastSheenRoughness = 0.07;

// The paper's fit to the logarithm of the shadowing function.
float sheenExponent(float cosine, float alpha) {
  float smoothness = (1.0 - alpha) * (1.0 - alpha);
  vec4 fit = mix(vec4(21.5473, 3.82987, 0.19823, -1.97760), vec4(25.3245, 3.32435, 0.16801, -1.27393), smoothness);
  return fit.x / (1.0 + fit.y * pow(max(cosine, 1e-6), fit.z)) + fit.w * cosine + mix(-4.32054, -4.85967, smoothness);
}

float lambdaSheen(float cosine, float alpha) {
  float exponent = sheenExponent(min(cosine, 1.0 - cosine), alpha);
  return exp(cosine < 0.5 ? exponent : 2.0 * sheenExponent(0.5, alpha) - exponent);
}

// The "Charlie" BRDF of white fibres, times N.L.
float reflectSheen(float roughness, float NoV, float NoL, float NoH) {
  float alpha = pow(max(roughness, kLeastSheenRoughness), 2.0);
  float D = (2.0 + 1.0 / alpha) * pow(max(1.0 - NoH * NoH, 1e-9), 0.5 / alpha) / (2.0 * kPi);
  return NoL > 0.0 ? D / (4.0 * NoV * (1.0 + lambdaSheen(NoV, alpha) + lambdaSheen(NoL, alpha))) : 0.0;
}

// Its integral over the hemisphere, up to 1. Rows go by roughness, and columns by the square root of N.V.
const float kSheenAlbedos[64] = float[](
  1.000, 1.000, 0.590, 0.079, 0.003, 0.000, 0.000, 0.000,
  1.000, 1.000, 0.672, 0.258, 0.065, 0.008, 0.000, 0.000,
  0.896, 0.867, 0.598, 0.361, 0.187, 0.075, 0.019, 0.001,
  0.757, 0.772, 0.588, 0.411, 0.265, 0.148, 0.066, 0.013,
  0.752, 0.789, 0.628, 0.471, 0.334, 0.216, 0.122, 0.046,
  0.805, 0.851, 0.693, 0.537, 0.400, 0.278, 0.178, 0.090,
  0.863, 0.912, 0.748, 0.590, 0.451, 0.327, 0.223, 0.132,
  0.865, 0.914, 0.755, 0.602, 0.470, 0.351, 0.251, 0.164);

float sheenAlbedo(float roughness, float NoV) {
  vec2 place = clamp(vec2(sqrt(NoV), roughness), 0.0, 0.9999) * 7.0, along = fract(place);
  int at = int(place.y) * 8 + int(place.x);
  return mix(mix(kSheenAlbedos[at], kSheenAlbedos[at + 1], along.x), mix(kSheenAlbedos[at + 8], kSheenAlbedos[at + 9], along.x), along.y);
}
