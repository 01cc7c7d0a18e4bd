#include "sampling.glsl"
#include "surface.glsl"

const float kDielectricReflectance = 0.04;

float alphaOf(float roughness) {
  return max(roughness * roughness, 0.002);
}

// `lightAngle` is the angular radius of a light, which widens its highlight.
float widenedAlpha(float roughness, float lightAngle) {
  return min(length(vec2(alphaOf(roughness), 0.5 * lightAngle)), 1.0);
}

// The GGX normal distribution: Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007.
float D_GGX(float NoH, float alpha) {
  float k = alpha / (1.0 - NoH * NoH + NoH * NoH * alpha * alpha);
  return k * k / kPi;
}

// Height-correlated Smith visibility: Hammon, "PBR Diffuse Lighting for GGX+Smith Microsurfaces", 2017.
float V_SmithGGXCorrelated(float NoV, float NoL, float alpha) {
  return 0.5 / mix(2.0 * NoL * NoV, NoL + NoV, alpha);
}

vec3 F_Schlick(vec3 f0, float VoH) {
  return mix(f0, vec3(1.0), pow(clamp(1.0 - VoH, 0.0, 1.0), 5.0));
}

// The Lambert and Cook-Torrance BRDFs times N.L, in nits per lux.
vec3 reflectLight(Surface surface, vec3 toEye, vec3 toLight, float lightAngle) {
  vec3 h = normalize(toEye + toLight + 1e-6 * surface.normal);
  float NoL = max(dot(surface.normal, toLight), 0.0);
  float NoV = max(dot(surface.normal, toEye), 1e-3);
  float NoH = clamp(dot(surface.normal, h), 0.0, 1.0);
  float alpha = widenedAlpha(surface.roughness, lightAngle);

  vec3 F = F_Schlick(mix(vec3(kDielectricReflectance), surface.baseColor, surface.metallic), dot(toEye, h));
  vec3 diffuse = surface.baseColor * (1.0 - surface.metallic) / kPi;
  return (diffuse * (1.0 - F) + D_GGX(NoH, alpha) * V_SmithGGXCorrelated(NoV, NoL, alpha) * F) * NoL;
}

// What a GGX lobe reflects of uniform light: the split-sum terms of Karis, "Real Shading in Unreal Engine 4", 2013.
// `white` and `slant` are least-squares fits to the integrals of glTF's BRDF, within 0.03 and exact for a mirror. Multiple
// scattering follows Fdez-Aguera, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting", 2019.
vec3 specularAlbedo(vec3 reflectance, float roughness, float eyeCosine) {
  float x = max(eyeCosine, 1e-3), alpha = roughness * roughness, masked = alpha / (alpha + x);
  float lost = x * (0.99 - 1.527 * x + alpha * (1.084 + 6.601 * x + 0.7 * alpha)) + 1.606 * (1.0 - masked) * (1.0 - masked);
  // The albedo with no Fresnel term, and the mean of one minus V.H, as that term weighs it.
  float white = 1.0 / (1.0 + masked * masked * lost);
  vec4 terms = alpha * vec4(1.0, x, masked, alpha);
  float slant = (1.0 - x + dot(terms, vec4(5.468, -4.906, 1.646, 1.488))) / (1.0 + dot(terms, vec4(5.663, -1.072, 4.566, 7.209)));
  vec3 meanFresnel = mix(reflectance, vec3(1.0), 1.0 / 21.0);
  return F_Schlick(reflectance, 1.0 - slant) * white / (1.0 - (1.0 - white) * meanFresnel);
}

// The fractions of uniform environment light that a surface reflects. For a white surface they add up to 1.
struct Albedos {
  vec3 diffuse;
  vec3 specular;
};

Albedos albedosOf(Surface surface, vec3 toEye) {
  float eyeCosine = clamp(dot(surface.normal, toEye), 0.0, 1.0);
  vec3 coat = specularAlbedo(vec3(kDielectricReflectance), surface.roughness, eyeCosine);
  vec3 metal = specularAlbedo(surface.baseColor, surface.roughness, eyeCosine);
  return Albedos(surface.baseColor * (1.0 - coat) * (1.0 - surface.metallic), mix(coat, metal, surface.metallic));
}

// Ambient occlusion affects a narrow specular lobe less than a wide one, until nearly all of the sky is hidden.
float specularOcclusion(float ambientOcclusion, float roughness) {
  return mix(min(5.0 * ambientOcclusion, 1.0), ambientOcclusion, min(2.0 * roughness, 1.0));
}
