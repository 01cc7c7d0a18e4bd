// Finds an extended material's factors and maps. Shadows need these too, without the lobes.
#include "shade-material.glsl"

// Stands for the infinite index that an `ior` of 0 asks for.
const float kLargestIor = 1e6;

Extension extensionOf(uint material) {
  return extensionIn(materials[uint(materials[material].extensionRow)]);
}

Map mapOf(Extension factors, int which) {
  return materials[uint(factors.mapRows[which / kMapsPerRow])].maps[which % kMapsPerRow];
}

float iorOf(Extension factors) {
  return factors.ior == 0.0 ? kLargestIor : min(factors.ior, kLargestIor);
}

// The dielectric's, head on. `texel` is of the specular colour's map.
vec3 reflectanceOf(Extension factors, vec3 texel) {
  float amplitude = (iorOf(factors) - 1.0) / (iorOf(factors) + 1.0);
  return min(amplitude * amplitude * factors.specularColor * texel, 1.0);
}

// The Beer-Lambert law.
vec3 unabsorbedOver(float metres, Extension factors) {
  return pow(max(factors.attenuationColor, 1e-30), vec3(metres / max(factors.attenuationDistance, 1e-20)));
}
