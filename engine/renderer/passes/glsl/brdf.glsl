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

// The split-sum environment BRDF, by the analytic fit in Karis, "Physically Based Shading on Mobile", 2014. Multiple
// scattering follows Fdez-Aguera, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting", 2019.
vec3 specularAlbedo(vec3 reflectance, float roughness, float eyeCosine) {
  vec4 fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
  vec2 terms = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * eyeCosine)) * fit.x + fit.y) + fit.zw;
  vec3 meanFresnel = mix(reflectance, vec3(1.0), 1.0 / 21.0);
  return (reflectance * terms.x + terms.y) / (1.0 - (1.0 - terms.x - terms.y) * meanFresnel);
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
