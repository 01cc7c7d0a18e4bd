// The BSDF of an extended material, layered as glTF's KHR_materials extensions specify. From the top: a clear coat,
// sheen, and a mix of a metal and a dielectric, which a thin film may cover. What enters the dielectric is scattered
// back, scattered through, or transmitted. Include it before shading.glsl, and fill `lobes` before calling `shade`.
#include "brdf.glsl"
#include "environment.glsl"
#include "iridescence.glsl"
#include "sheen.glsl"

#define REFLECT_LIGHT scatterLight
#define SURFACE_GLOW extendedGlow
#define LIT_NORMAL litNormalOf

// What a point has besides its Surface, as seen from the eye.
struct Lobes {
  float ior;
  // The dielectric's reflectance head on, and the weight of all its reflection.
  vec3 f0;
  float specular;
  // The share of light that the coat reflects, by its Fresnel term.
  float coat;
  float coatRoughness;
  vec3 coatNormal;
  vec3 sheenColor;
  float sheenRoughness;
  float sheenAlbedo;
  float anisotropy;
  // The direction of greater roughness.
  vec3 tangent;
  float iridescence;
  // The film's Fresnel terms.
  vec3 dielectricFilm;
  vec3 metalFilm;
  // What becomes of the light that enters the dielectric. The last two are after absorption.
  vec3 diffuse;
  vec3 diffuseThrough;
  vec3 transmitted;
  // The ray from the point to where it leaves the solid.
  vec3 refracted;
  float dispersion;
};

Lobes lobes;

float maxOf(vec3 color) {
  return max(color.r, max(color.g, color.b));
}

// The share of light that passes the coat and the sheen.
float underLayers() {
  return (1.0 - lobes.coat) * (1.0 - maxOf(lobes.sheenColor) * lobes.sheenAlbedo);
}

// How the base splits light between its specular lobe and the dielectric's inside.
struct Split {
  vec3 reflected;
  float entering;
};

// Takes what the dielectric and the metal would reflect as standard materials.
Split splitOf(Surface surface, vec3 dielectric, vec3 metal) {
  dielectric = mix(dielectric * lobes.specular, lobes.dielectricFilm, lobes.iridescence);
  metal = mix(metal, lobes.metalFilm, lobes.iridescence);
  return Split(mix(dielectric, metal, surface.metallic), (1.0 - maxOf(dielectric)) * (1.0 - surface.metallic));
}

// The same for uniform light.
Split meanSplitOf(Surface surface, vec3 toEye) {
  float NoV = clamp(dot(surface.normal, toEye), 0.0, 1.0);
  vec3 dielectric = clamp(specularAlbedo(lobes.f0, surface.roughness, NoV), 0.0, 1.0);
  return splitOf(surface, dielectric, specularAlbedo(surface.baseColor, surface.roughness, NoV));
}

// The share of what is behind the surface that reaches the eye.
vec3 transmittanceOf(Surface surface, vec3 toEye) {
  return lobes.transmitted * (meanSplitOf(surface, toEye).entering * underLayers());
}

vec3 litNormalOf(Surface surface, vec3 toLight) {
  bool isLitFromBehind = dot(surface.normal, toLight) < 0.0 && lobes.diffuseThrough + lobes.transmitted != vec3(0.0);
  return isLitFromBehind ? -surface.normal : surface.normal;
}

// The GGX lobe with no Fresnel term, times N.L.
float isotropicLobe(vec3 normal, vec3 toEye, vec3 toLight, vec3 h, float alpha) {
  float NoL = max(dot(normal, toLight), 0.0), NoV = max(dot(normal, toEye), 1e-3);
  return D_GGX(clamp(dot(normal, h), 0.0, 1.0), alpha) * V_SmithGGXCorrelated(NoV, NoL, alpha) * NoL;
}

// Burley, "Physically-Based Shading at Disney", 2012, with the visibility of Heitz, "Understanding the
// Masking-Shadowing Function in Microfacet-Based BRDFs", 2014.
float anisotropicLobe(vec3 normal, vec3 toEye, vec3 toLight, vec3 h, float alpha) {
  mat3 frame = mat3(lobes.tangent, cross(normal, lobes.tangent), normal);
  vec3 stretch = vec3(mix(alpha, 1.0, lobes.anisotropy * lobes.anisotropy), alpha, 1.0);
  vec3 v = toEye * frame, l = toLight * frame, slope = h * frame / stretch;
  float NoL = max(l.z, 0.0), NoV = max(v.z, 1e-3), spread = dot(slope, slope);
  float D = 1.0 / (kPi * stretch.x * stretch.y * spread * spread);
  return D * 0.5 / (NoL * length(v * stretch) + NoV * length(l * stretch)) * NoL;
}

// As reflectLight, for a light on either side.
vec3 scatterLight(Surface surface, vec3 toEye, vec3 toLight, float lightAngle) {
  vec3 normal = surface.normal;
  float NoL = dot(normal, toLight), NoV = clamp(dot(normal, toEye), 1e-3, 1.0);
  bool isBehind = NoL < 0.0;
  // A thin wall transmits a light as it would reflect its mirror image. Without refraction that is not spread at all.
  vec3 l = isBehind ? reflect(toLight, normal) : toLight, h = normalize(toEye + l + 1e-6 * normal);
  float spread = isBehind ? sqrt(clamp(2.0 * lobes.ior - 2.0, 0.0, 1.0)) : 1.0;
  float alpha = widenedAlpha(surface.roughness * spread, lightAngle), VoH = dot(toEye, h);
  float lobe = lobes.anisotropy > 0.0 ? anisotropicLobe(normal, toEye, l, h, alpha) : isotropicLobe(normal, toEye, l, h, alpha);
  Split split = splitOf(surface, F_Schlick(lobes.f0, VoH), F_Schlick(surface.baseColor, VoH));
  if (isBehind) return (lobes.diffuseThrough * (-NoL / kPi) + lobes.transmitted * lobe) * (split.entering * underLayers());

  vec3 light = (lobes.diffuse * (split.entering * NoL / kPi) + split.reflected * lobe) * underLayers();
  if (lobes.sheenColor != vec3(0.0))
    light += lobes.sheenColor * (reflectSheen(lobes.sheenRoughness, NoV, min(NoL, 1.0), dot(normal, h)) * (1.0 - lobes.coat));
  return light + lobes.coat * isotropicLobe(lobes.coatNormal, toEye, l, h, widenedAlpha(lobes.coatRoughness, lightAngle));
}

const int kAnisotropyTaps = 12;

// The environment is prefiltered for round lobes, so a stretched one is a row of them, at even quantiles of GGX's
// slopes along the tangent: Krivanek and Colbert, "Real-time Shading with Filtered Importance Sampling", 2008.
// Returns the tap's normal and its weight.
vec4 anisotropyTap(int tap, vec3 normal, vec3 toEye, float spread) {
  float quantile = (2.0 * float(tap) + 1.0) / float(kAnisotropyTaps) - 1.0;
  vec3 tilted = normal + lobes.tangent * (spread * quantile * inversesqrt(1.0 - quantile * quantile)), facet = normalize(tilted);
  // Its area as the eye sees it, unless it reflects into the surface.
  return vec4(facet, max(dot(tilted, toEye), 0.0) * smoothstep(0.0, 0.3, dot(reflect(-toEye, facet), normal)) + 1e-4);
}

// As standardGlow. The loops keep one copy of the environment's code, which is slow to compile.
vec3 extendedGlow(Surface surface, vec3 toEye, float ambientOcclusion) {
  Split split = meanSplitOf(surface, toEye);
  vec3 light = surface.emissive * (1.0 - lobes.coat);
  [[dont_unroll]] for (int side = 0; side < 2; side++) {
    vec3 albedo = (side == 0 ? lobes.diffuse : lobes.diffuseThrough) * (split.entering * underLayers());
    if (albedo != vec3(0.0)) light += environmentAround(side == 0 ? surface.normal : -surface.normal) * albedo * ambientOcclusion;
  }

  float alpha = surface.roughness * surface.roughness, stretched = mix(alpha, 1.0, lobes.anisotropy * lobes.anisotropy);
  float spread = sqrt(max(stretched * stretched - alpha * alpha, 0.0));
  // Each tap is as wide as the gap to the next.
  float tapRoughness = sqrt(max(alpha, 2.0 * spread / float(kAnisotropyTaps)));
  vec3 sheen = lobes.sheenColor * (lobes.sheenAlbedo * (1.0 - lobes.coat));
  vec4 base = vec4(0.0);
  // The coat and the sheen come before the base's taps.
  const int kCoat = -2, kSheen = -1;
  [[dont_unroll]] for (int tap = kCoat; tap < (spread > 0.0 ? kAnisotropyTaps : 1); tap++) {
    vec4 facet = tap >= 0 ? anisotropyTap(tap, surface.normal, toEye, spread) : vec4(tap == kCoat ? lobes.coatNormal : surface.normal, 0.0);
    // Fibres scatter widely, however smooth they are.
    float roughness = tap == kCoat ? lobes.coatRoughness : tap == kSheen ? mix(0.5, 1.0, lobes.sheenRoughness) : tapRoughness;
    vec3 albedo = tap == kCoat ? vec3(lobes.coat) : tap == kSheen ? sheen : split.reflected * underLayers();
    vec3 reflected = vec3(0.0);
    if (albedo != vec3(0.0)) reflected = environmentReflected(facet.xyz, toEye, roughness) * albedo * specularOcclusion(ambientOcclusion, roughness);
    if (tap < 0) light += reflected;
    base += vec4(reflected, 1.0) * facet.w;
  }
  return light + base.rgb / base.a;
}
