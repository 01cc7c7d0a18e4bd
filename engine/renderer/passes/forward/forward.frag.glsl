// The second sweep of layers.glsl. Its shading matches the deferred passes, without the effects that need the G-buffer.
#include <frameplan/shading.glsl>
#include "sweep.glsl"

// Only the tail reaches these. The colour is pre-exposed, with premultiplied alpha.
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 tally;

// Two triangles in one plane differ in depth by the snapping of their corners, and by rounding. Perspective's division
// adds to that.
float toleranceAt(float depth) {
  return max(fwidth(gl_FragCoord.z) / 128.0, depth * kLeastTolerance * (view.perspective != 0.0 ? 8.0 : 1.0));
}

vec3 radianceOf(Surface surface, ivec2 pixel) {
  surface.baseColor = clamp(surface.baseColor, 0.0, 1.0);
  surface.roughness = clamp(surface.roughness, 0.0, 1.0);
  surface.metallic = clamp(surface.metallic, 0.0, 1.0);
  vec3 sight = worldSightTo(worldPosition);
  vec3 radiance = throughFog(shade(surface, worldPosition, pixel, 1.0), worldPosition, sight);
  // An additive surface hides none of the fog's own light, so that is in the picture already.
  return isAdditive() ? radiance - throughFog(vec3(0.0), worldPosition, sight) : radiance;
}

void store(ivec2 pixel, Layer layer) {
  int slot = int(imageAtomicAdd(layers, ivec3(pixel, kCountPlane), 1u));
  if (slot >= capacityOf(imageSize(layers).z)) return;
  uvec3 words = packLayer(layer);
  [[unroll]] for (int word = 0; word < kLayerPlanes; word++) imageStore(layers, wordOfLayer(pixel, slot, word), uvec4(words[word]));
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float depth = fragmentDepth(), tolerance = toleranceAt(depth);
  Surface surface = shadeFragment();
  if (depth + tolerance < loadPlaneDepth(kSolidPlane)) discard;
  if (depth + tolerance >= loadPlaneDepth(kNearestPlane)) imageAtomicMax(layers, ivec3(pixel, kPickPlane), uint(numberAndOrder.x));

  float opacity = opacityOf(surface);
  vec3 light = clamp(radianceOf(surface, pixel) * view.exposure, 0.0, 60000.0) * opacity;
  Layer layer = Layer(depth, tolerance, uint(numberAndOrder.y), light, isAdditive() ? 0.0 : opacity, surface.unlit, isAdditive());
  color = vec4(layer.color, layer.alpha);
  tally = tallyOf(layer);
  // Layers that are coplanar with the tail's first go with it.
  if (depth - tolerance > loadPlaneDepth(kTailPlane)) {
    store(pixel, layer);
    discard;
  }
}
