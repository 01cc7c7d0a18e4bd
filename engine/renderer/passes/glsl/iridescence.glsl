// Thin-film interference: Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying
// Iridescence", 2017, as KHR_materials_iridescence simplifies it.
#include "brdf.glsl"

// The Fourier transform of the CIE colour matching functions, as four Gaussians, in linear sRGB. `path` is in nanometres.
vec3 spectralResponse(float path, vec3 shift) {
  // X, Y, Z, and the second peak of X.
  const vec4 kHeights = vec4(5.4856, 4.4201, 5.2481, 0.9747), kMeans = vec4(1.6810, 1.7953, 2.2084, 2.2399);
  const vec4 kVariances = vec4(4.3278, 9.3046, 6.6121, 4.5282) * 1e-3;
  const mat3 kXyzToRgb = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
  float phase = 2.0 * kPi * path * 1e-3;
  vec4 peaks = kHeights * sqrt(2.0 * kPi * kVariances) * cos(kMeans * phase + shift.xyzx) * exp(-phase * phase * kVariances);
  return kXyzToRgb * vec3(peaks.x + peaks.w, peaks.yz) / 1.0685;
}

vec3 reflectanceBetween(vec3 ior, float otherIor) {
  vec3 amplitude = (ior - otherIor) / (ior + otherIor);
  return amplitude * amplitude;
}

// What a film in air reflects, over a base that reflects `baseF0` head on. `filmIor` is at least 1.
vec3 F_Iridescent(vec3 baseF0, float filmIor, float thickness, float cosine) {
  float inFilm = sqrt(max(1.0 - (1.0 - cosine * cosine) / (filmIor * filmIor), 0.0));
  vec3 root = sqrt(min(baseF0, 0.9999)), baseIor = (1.0 + root) / (1.0 - root);
  vec3 R12 = F_Schlick(reflectanceBetween(vec3(filmIor), 1.0), cosine), T121 = 1.0 - R12;
  vec3 R23 = F_Schlick(reflectanceBetween(baseIor, filmIor), inFilm);
  vec3 R123 = clamp(R12 * R23, 1e-5, 0.9999), Rs = T121 * T121 * R23 / (1.0 - R123);
  vec3 shift = kPi * (1.0 + vec3(lessThan(baseIor, vec3(filmIor))));
  float path = 2.0 * filmIor * thickness * inFilm;

  vec3 reflectance = R12 + Rs, amplitude = Rs - T121;
  for (float order = 1.0; order <= 2.0; order++) {
    amplitude *= sqrt(R123);
    reflectance += amplitude * 2.0 * spectralResponse(order * path, order * shift);
  }
  return clamp(reflectance, 0.0, 1.0);
}
