// Evaluates an extended material's factors and maps at one point, from the varyings.
#include <frameplan/lobes.glsl>
#include "extension-maps.glsl"

vec4 extensionTexels[kExtensionMaps];

void setCoat(Extension factors, Footprint at, vec3 meshNormal, vec3 toEye) {
  Map map = mapOf(factors, kClearcoatNormalMap);
  lobes.coatNormal = meshNormal;
  if (map.slot >= 0.0)
    lobes.coatNormal = bendNormal(map, extensionTexels[kClearcoatNormalMap].xyz, factors.clearcoatNormalScale, at, meshNormal);
  float fresnel = F_Schlick(vec3(kDielectricReflectance), abs(dot(lobes.coatNormal, toEye))).x;
  lobes.coat = factors.clearcoat * extensionTexels[kClearcoatMap].r * fresnel;
  lobes.coatRoughness = factors.clearcoatRoughness * extensionTexels[kClearcoatRoughnessMap].g;
}

void setAnisotropy(Extension factors, Map normalMap, Footprint at, vec3 meshNormal, vec3 normal) {
  Map map = mapOf(factors, kAnisotropyMap);
  vec3 texel = extensionTexels[kAnisotropyMap].xyz;
  vec2 direction = map.slot >= 0.0 ? texel.xy * 2.0 - 1.0 : vec2(1.0, 0.0);
  // glTF derives missing tangents from the normal map's UVs.
  if (map.slot < 0.0 && worldTangent.xyz == vec3(0.0)) map = normalMap;
  float cosine = cos(factors.anisotropyRotation), sine = sin(factors.anisotropyRotation);
  vec3 tangent = tangentFrameOf(map, at, meshNormal) * (mat2(cosine, sine, -sine, cosine) * direction);
  lobes.tangent = unitOrZero(tangent - normal * dot(normal, tangent));
  lobes.anisotropy = lobes.tangent == vec3(0.0) ? 0.0 : factors.anisotropy * texel.z;
}

void setFilm(Extension factors, vec3 baseColor, float NoV) {
  vec2 range = factors.iridescenceThicknessRange;
  float thickness = mix(range.x, range.y, extensionTexels[kIridescenceThicknessMap].g);
  lobes.iridescence = thickness > 0.0 ? factors.iridescence * extensionTexels[kIridescenceMap].r : 0.0;
  lobes.dielectricFilm = lobes.metalFilm = vec3(0.0);
  if (lobes.iridescence == 0.0) return;
  lobes.dielectricFilm = F_Iridescent(lobes.f0 * lobes.specular, factors.iridescenceIor, thickness, NoV);
  lobes.metalFilm = F_Iridescent(baseColor, factors.iridescenceIor, thickness, NoV);
}

void setInside(Extension factors, Object object, Surface surface, vec3 toEye) {
  float thickness = factors.thickness * extensionTexels[kThicknessMap].g * meanScaleOf(object);
  vec3 unabsorbed = unabsorbedOver(thickness, factors);
  float transmission = factors.transmission * extensionTexels[kTransmissionMap].r;
  float through = factors.diffuseTransmission * extensionTexels[kDiffuseTransmissionMap].a;
  vec3 throughColor = factors.diffuseTransmissionColor * extensionTexels[kDiffuseTransmissionColorMap].rgb;
  lobes.diffuse = surface.baseColor * ((1.0 - through) * (1.0 - transmission));
  lobes.diffuseThrough = throughColor * unabsorbed * (through * (1.0 - transmission));
  lobes.transmitted = surface.baseColor * unabsorbed * transmission;
  lobes.refracted = refract(-toEye, surface.normal, 1.0 / lobes.ior) * thickness;
  lobes.dispersion = factors.dispersion;
}

void setLobes(Object object, Footprint at, Surface surface, vec3 toEye) {
  uint material = materialOf(object);
  Extension factors = extensionOf(material);
  // One copy of the code that samples, which is slow to compile.
  [[dont_unroll]] for (int which = 0; which < kExtensionMaps; which++) extensionTexels[which] = sampleMap(mapOf(factors, which), at);

  float NoV = clamp(dot(surface.normal, toEye), 0.0, 1.0);
  lobes.ior = iorOf(factors);
  lobes.f0 = reflectanceOf(factors, extensionTexels[kSpecularColorMap].rgb);
  lobes.specular = factors.specularIntensity * extensionTexels[kSpecularIntensityMap].a;
  lobes.sheenColor = factors.sheenColor * extensionTexels[kSheenColorMap].rgb;
  lobes.sheenRoughness = factors.sheenRoughness * extensionTexels[kSheenRoughnessMap].a;
  lobes.sheenAlbedo = sheenAlbedo(lobes.sheenRoughness, NoV);
  vec3 meshNormal = meshNormalAt(at, toEye);
  setCoat(factors, at, meshNormal, toEye);
  setAnisotropy(factors, materials[material].maps[kNormalMap], at, meshNormal, surface.normal);
  setFilm(factors, surface.baseColor, NoV);
  setInside(factors, object, surface, toEye);
}
