// Sorts each pixel's layers, and blends them over the tail and the opaque surfaces.
#include <frameplan/g-buffer.glsl>
#include <frameplan/upsample.glsl>
#include "../anti-aliasing/traits.glsl"
#include "layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
uniform utexture2DArray layers;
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
#include "see-through.glsl"
#endif

const float kLargestHalf = 65000.0;

// Each layer's words, and then its slot.
uvec4 sorted[kMaxLayers];

uint loadPlane(ivec2 pixel, int plane) {
  return texelFetch(layers, ivec3(pixel, plane), 0).x;
}

// Every bit counts, so the slots that the fragments happened to take do not.
bool isNearer(uvec4 one, uvec4 other) {
  return one.x != other.x ? one.x > other.x : one.y != other.y ? one.y > other.y : one.z > other.z;
}

bool liesOn(Layer one, Layer other) {
  return one.order > other.order && abs(one.depth - other.depth) <= max(one.tolerance, other.tolerance);
}

// Two insertion sorts from near to far: by depth, and then by order among coplanar layers.
void sortLayers(ivec2 pixel, int count) {
  [[dont_unroll]] for (int next = 0; next < count; next++) {
    uvec4 words = uvec4(next);
    [[unroll]] for (int word = 0; word < kLayerPlanes; word++) words[word] = texelFetch(layers, wordOfLayer(pixel, next, word), 0).x;
    int at = next;
    [[dont_unroll]] for (; at > 0 && isNearer(words, sorted[max(at - 1, 0)]); at--) sorted[at] = sorted[at - 1];
    sorted[at] = words;
  }
  [[dont_unroll]] for (int next = 1; next < count; next++) {
    uvec4 words = sorted[next];
    int at = next;
    [[dont_unroll]] for (; at > 0 && liesOn(unpackLayer(words.xyz), unpackLayer(sorted[max(at - 1, 0)].xyz)); at--) sorted[at] = sorted[at - 1];
    sorted[at] = words;
  }
}

vec4 over(vec4 front, vec4 back) {
  return min(front + back * (1.0 - front.a), kLargestHalf);
}

// Returns the pixel's traits and its cover, and blends its layers into `shown`.
vec4 blendLayers(ivec2 pixel, inout vec4 shown, out vec4 covered) {
  int count = min(int(loadPlane(pixel, kCountPlane)), capacityOf(textureSize(layers, 0).z));
  sortLayers(pixel, count);
  vec4 tally = min(texelFetch(tailTally, pixel, 0), kLargestHalf);
  float solidDepth = uintBitsToFloat(loadPlane(pixel, kSolidPlane));
  float passed = tally.a < 1.0 ? 1.0 - tally.a : 1.0;
  [[dont_unroll]] for (int at = count - 1; at >= 0; at--) {
    Layer layer = unpackLayer(sorted[at].xyz);
#if REFRACTION
    addToPath(pixel, int(sorted[at].w), layer);
#endif
    shown = over(vec4(layer.color, layer.alpha), shown);
    tally = over(tallyOf(layer), tally);
    passed = layer.alpha < 1.0 ? passed * (1.0 - layer.alpha) : 1.0;
  }
#if REFRACTION
  if (path.hasGlass) shown = min(seenAlongPath(pixel), kLargestHalf);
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
