// Sorts each pixel's layers, and blends them over the tail and the opaque surfaces.
#include <frameplan/g-buffer.glsl>
#include <frameplan/upsample.glsl>
#include "../anti-aliasing/traits.glsl"
#include "sorted-layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
// The opaque surfaces, with the tail over them.
uniform texture2D color;
uniform texture2D tailTally;
uniform texture2D drift;
// The fog's glow in front of the nearest layer. `gBufferDepth` is that layer's depth.
uniform texture2D airlight;
layout(rgba16f) uniform writeonly image2D result;
layout(rgba16f) uniform writeonly image2D newTraits;
// As particles/quad.frag.glsl describes. It has one texel if there are no particles.
layout(rgba16f) uniform writeonly image2D cover;
layout(rg32f) uniform writeonly image2D pickMap;
layout(push_constant) uniform Constants {
  // The plain colour that the tone map shows where nothing is, or white if that is transparent.
  vec3 background;
  // With none, the sweeps' textures were not cleared.
  uint objectCount;
  uint hasAirlight;
};

#if REFRACTION
#include "../refraction/see-through.glsl"
#endif

vec4 over(vec4 front, vec4 back) {
  return min(front + back * (1.0 - front.a), kLargestHalf);
}

// Returns the pixel's traits and its cover, and blends its layers into `shown`.
vec4 blendLayers(ivec2 pixel, inout vec4 shown, out vec4 covered) {
  int count = sortLayers(pixel);
#if REFRACTION
  int glass = nearestGlassOf(count);
#endif
  vec4 tally = min(texelFetch(tailTally, pixel, 0), kLargestHalf);
  float solidDepth = uintBitsToFloat(loadPlane(pixel, kSolidPlane));
  float passed = tally.a < 1.0 ? 1.0 - tally.a : 1.0;
  [[dont_unroll]] for (int at = count - 1; at >= 0; at--) {
    Layer layer = unpackLayer(sorted[at].xyz);
#if REFRACTION
    Refraction refraction = loadRefraction(pixel, int(sorted[at].w), layer);
    layer.alpha = alphaOf(refraction);
    if (at <= glass) addToPath(layer, refraction);
#endif
    shown = over(vec4(layer.color, layer.alpha), shown);
    tally = over(tallyOf(layer), tally);
    passed = layer.alpha < 1.0 ? passed * (1.0 - layer.alpha) : 1.0;
  }
#if REFRACTION
  if (glass >= 0) shown = seenAlongPath(pixel);
#endif
  float nearest = uintBitsToFloat(loadPlane(pixel, kNearestPlane));
  imageStore(pickMap, pixel, vec4(float(loadPlane(pixel, kPickPlane)), nearest, 0.0, 1.0));
  covered = min(vec4(distanceAt(nearest), passed, solidDepth > 0.0 ? distanceAt(solidDepth) : kLargestHalf, 0.0), kLargestHalf);

  float luminance = luminanceOf(shown.rgb);
  float unlit = tally.x + (isUnlit(pixel) ? max(luminance - tally.z, 0.0) : 0.0);
  vec2 shares = min(vec2(unlit, tally.y) / max(luminance, 1e-9), 1.0);
  // The layers have dimmed all of the glow, though this much of it is in front of them.
  if (hasAirlight != 0u) shown.rgb = min(shown.rgb + upsample(airlight, pixel) * tally.a, kLargestHalf);

  vec4 moved = texelFetch(drift, pixel, 0);
  return vec4(shares, amountOf(tally.z, tally.a), sqrt(min(moved.z, kLargestHalf) / max(moved.a, 0.05)));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(result)))) return;
  vec4 shown = min(texelFetch(color, pixel, 0), kLargestHalf);
  vec4 own = vec4(isUnlit(pixel), 0.0, 0.0, 0.0), covered = vec4(kLargestHalf, 1.0, kLargestHalf, 0.0);
  if (objectCount > 0u && loadPlane(pixel, kPickPlane) != 0u) own = blendLayers(pixel, shown, covered);
  imageStore(result, pixel, shown);
  imageStore(newTraits, pixel, own);
  if (all(lessThan(pixel, imageSize(cover)))) imageStore(cover, pixel, covered);
}
