// The second sweep of layers.glsl. Its shading matches the deferred passes, without the effects that need the G-buffer.
#include <frameplan/brdf.glsl>
#include <frameplan/environment.glsl>
#include "sweep.glsl"
#if EXTENDED
#include "../draws/extension.glsl"
#endif
#include <frameplan/shading.glsl>
#if TRANSMISSIVE
#include "../refraction/refraction.glsl"
layout(r32ui) uniform writeonly uimage2DArray refractions;
#endif

// Only the tail reaches these. The colour is pre-exposed, with premultiplied alpha.
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 tally;

// Two triangles in one plane differ in depth by the snapping of their corners, and by rounding. Perspective's division
// adds to that.
float toleranceAt(float depth) {
  return max(fwidth(gl_FragCoord.z) / 128.0, depth * kLeastTolerance * (view.perspective != 0.0 ? 8.0 : 1.0));
}

// `passed` is the share of what is behind that shows through. The fog's own light is in that already.
vec3 radianceOf(Surface surface, ivec2 pixel, vec3 passed) {
  vec3 sight = worldSightTo(worldPosition);
  vec3 radiance = throughFog(shade(surface, worldPosition, pixel, 1.0), worldPosition, sight);
  return passed != vec3(0.0) ? radiance - throughFog(vec3(0.0), worldPosition, sight) * passed : radiance;
}

void store(ivec2 pixel, Layer layer, uvec3 refraction) {
  int slot = int(imageAtomicAdd(layers, ivec3(pixel, kCountPlane), 1u));
  if (slot >= capacityOf(imageSize(layers).z)) return;
  uvec3 words = packLayer(layer);
  [[unroll]] for (int word = 0; word < kLayerPlanes; word++) {
    imageStore(layers, wordOfLayer(pixel, slot, word), uvec4(words[word]));
#if TRANSMISSIVE
    imageStore(refractions, wordOfRefraction(pixel, slot, word), uvec4(refraction[word]));
#endif
  }
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float depth = fragmentDepth(), tolerance = toleranceAt(depth);
  Footprint footprint = fragmentFootprint();
  Surface surface = shadeFragment();
  if (depth + tolerance < loadPlaneDepth(kSolidPlane)) discard;
  if (depth + tolerance >= loadPlaneDepth(kNearestPlane)) imageAtomicMax(layers, ivec3(pixel, kPickPlane), uint(numberAndOrder.x));

  surface.baseColor = clamp(surface.baseColor, 0.0, 1.0);
  surface.roughness = clamp(surface.roughness, 0.0, 1.0);
  surface.metallic = clamp(surface.metallic, 0.0, 1.0);
  float opacity = opacityOf(surface), alpha = isAdditive() ? 0.0 : opacity;
  vec3 passed = vec3(isAdditive());
  uvec3 refraction = uvec3(0u);
#if EXTENDED
  vec3 toEye = -normalize(worldSightTo(worldPosition));
  setLobes(objects[uint(numberAndOrder.x) - 1u], footprint, surface, toEye);
#endif
#if TRANSMISSIVE
  passed = surface.unlit ? vec3(0.0) : transmittanceOf(surface, toEye);
  Refraction bent = refractionOf(worldPosition, lobes.refracted, lobes.ior, lobes.dispersion, surface.roughness, passed, opacity);
  refraction = packRefraction(bent);
  alpha = alphaOf(bent);
#endif
  vec3 light = clamp(radianceOf(surface, pixel, passed) * view.exposure, 0.0, 60000.0) * opacity;
  Layer layer = Layer(depth, tolerance, uint(numberAndOrder.y), light, alpha, surface.unlit, isAdditive(), TRANSMISSIVE != 0);
  color = vec4(layer.color, layer.alpha);
  tally = tallyOf(layer);
  // Layers that are coplanar with the tail's first go with it.
  if (depth - tolerance > loadPlaneDepth(kTailPlane)) {
    store(pixel, layer, refraction);
    discard;
  }
}
