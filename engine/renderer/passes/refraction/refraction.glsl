// Screen-space refraction: Sousa, "Generic Refraction Simulation", 2005. A transmissive layer stores how it changes
// the view behind it, and see-through.glsl applies that.
#include <frameplan/view.glsl>
#include "../forward/layers.glsl"

struct Refraction {
  // The share of what is behind that shows.
  vec3 transmittance;
  // To where that is in the picture, in pixels.
  vec2 offset;
  // Blue's offset is greater by this share, and red's less.
  float dispersion;
  // In heights of the picture.
  float blur;
};

// What rough glass blurs is taken to be this many heights of the picture behind it.
const float kBlurReach = 0.25;

// `ray` goes through the solid. Where `opacity` is under 1, the rest of the pixel has a clear view.
Refraction refractionOf(vec3 position, vec3 ray, float ior, float dispersion, float roughness, vec3 transmittance, float opacity) {
  vec3 entry = worldToView(position), exit = worldToView(position + ray);
  exit.z = min(exit.z, entry.z);
  vec2 offset = clamp(screenPointOf(exit).xy - screenPointOf(entry).xy, -view.size, view.size);
  // A facet turns a ray by its slope times `bending`. KHR_materials_dispersion spreads the index by (ior - 1) / 40 of
  // its factor each way, and this is the share by which that changes the bending.
  float bending = 1.0 - 1.0 / ior, spread = min(0.025 * dispersion / ior, 1.0);
  vec3 total = mix(vec3(1.0), transmittance, opacity);
  float bentShare = opacity * dot(transmittance, vec3(1.0)) / max(dot(total, vec3(1.0)), 1e-6);
  return Refraction(total, offset * bentShare, spread, 2.0 * roughness * roughness * bending * kBlurReach * bentShare);
}

// For what cannot tint.
float alphaOf(Refraction refraction) {
  return max(1.0 - luminanceOf(refraction.transmittance), 0.0);
}

// In the `refractions` texture array.
ivec3 wordOfRefraction(ivec2 pixel, int layer, int word) {
  return ivec3(pixel, layer * kLayerPlanes + word);
}

uvec3 packRefraction(Refraction refraction) {
  return uvec3(packColor(refraction.transmittance), packHalf2x16(refraction.offset), packHalf2x16(vec2(refraction.dispersion, refraction.blur)));
}

Refraction unpackRefraction(uvec3 words) {
  vec2 spreads = unpackHalf2x16(words.z);
  return Refraction(unpackColor(words.x), unpackHalf2x16(words.y), spreads.x, spreads.y);
}
