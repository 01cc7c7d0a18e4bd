// Adds one layer's optical depth, in stops. Light goes straight through, with no caustics.
#if BLENDED && !TRANSMISSIVE
// The shadow map has the solid texels, so a mip's mean would count them twice.
#define ALPHA_TEST
#endif
#include <frameplan/brdf.glsl>
#include "constants.glsl"
#include "../draws/fragment.glsl"

uniform texture2DArray opaqueMap;
FLAT(9) float meanScale;
layout(location = 0) out vec4 opticalDepth;

#if TRANSMISSIVE
#include "../draws/extension-maps.glsl"

vec3 transmittanceOf(Surface surface, Footprint at) {
  Extension factors = extensionOf(uint(materialIndex));
  float transmission = factors.transmission * sampleMap(mapOf(factors, kTransmissionMap), at).r;
  float thickness = factors.thickness * sampleMap(mapOf(factors, kThicknessMap), at).g * meanScale;
  float cosine = abs(dot(surface.normal, normalize(lightPlace.xyz - worldPosition * lightPlace.w)));
  vec3 reflected = F_Schlick(reflectanceOf(factors, vec3(1.0)), cosine) * factors.specularIntensity;
  return surface.baseColor * unabsorbedOver(thickness, factors) * (1.0 - reflected) * (transmission * (1.0 - surface.metallic));
}
#endif

void main() {
  Footprint footprint = fragmentFootprint();
#if BLENDED && !TRANSMISSIVE
  alphaNoise = vec2(1.0);
#endif
  Surface surface = shadeFragment();
  vec3 place = vec3((gl_FragCoord.xy - mapPlace.xy) / mapPlace.z, mapPlace.w);
  vec4 opaque = textureGather(sampler2DArray(opaqueMap, NEAREST_CLAMP), place);
  if (gl_FragCoord.z < min(min(opaque.x, opaque.y), min(opaque.z, opaque.w))) discard;
#if TRANSMISSIVE
  vec3 passed = mix(vec3(1.0), transmittanceOf(surface, footprint), BLENDED != 0 ? min(surface.opacity, 1.0) : 1.0);
#else
  if (surface.opacity >= materials[uint(materialIndex)].alphaCutoff) discard;
  vec3 passed = vec3(1.0 - surface.opacity);
#endif
  opticalDepth = vec4(-log2(clamp(passed, 1e-6, 1.0)), 0.0);
}
