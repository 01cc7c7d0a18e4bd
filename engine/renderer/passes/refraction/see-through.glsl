// What a pixel shows through a run of its layers. They tint each other, and together they shift and blur a picture of
// what is behind them. The shader that includes this declares `background`.
#include "refraction.glsl"
#include "../forward/sorted-layers.glsl"

uniform utexture2DArray refractions;
uniform texture2D behind;
// Its mips, from half its size.
uniform texture2D blurred;

// The layers so far, from the back.
struct Path {
  vec3 light;
  vec3 transmittance;
  // In pixels: green's offset, and from there to blue's.
  vec2 offset;
  vec2 fringe;
  float blurSquared;
};

Path path = Path(vec3(0.0), vec3(1.0), vec2(0.0), vec2(0.0), 0.0);

// Its place among the sorted layers, or -1 if none is transmissive.
int nearestGlassOf(int count) {
  int nearest = -1;
  [[dont_unroll]] for (int at = count - 1; at >= 0; at--) nearest = unpackLayer(sorted[at].xyz).isTransmissive ? at : nearest;
  return nearest;
}

Refraction loadRefraction(ivec2 pixel, int slot, Layer layer) {
  if (!layer.isTransmissive) return Refraction(vec3(1.0 - layer.alpha), vec2(0.0), 0.0, 0.0);
  uvec3 words;
  [[unroll]] for (int word = 0; word < kLayerPlanes; word++) words[word] = texelFetch(refractions, wordOfRefraction(pixel, slot, word), 0).x;
  return unpackRefraction(words);
}

void addToPath(Layer layer, Refraction refraction) {
  path.offset += refraction.offset;
  path.fringe += refraction.offset * refraction.dispersion;
  path.blurSquared += refraction.blur * refraction.blur;
  path.light = layer.color + path.light * refraction.transmittance;
  path.transmittance *= refraction.transmittance;
}

// `width` is the blur's, in pixels. Four taps hide the mip's texels.
vec4 behindAt(vec2 point, float width) {
  vec4 sharp = textureLod(sampler2D(behind, LINEAR_CLAMP), point / view.size, 0.0), soft = vec4(0.0);
  if (width <= 0.0) return sharp;
  float mip = max(log2(width) - 1.0, 0.0);
  for (int tap = 0; tap < 4; tap++) {
    vec2 corner = (vec2(tap % 2, tap / 2) - 0.5) * (0.7 * width);
    soft += 0.25 * textureLod(sampler2D(blurred, LINEAR_CLAMP), (point + corner) / view.size, mip);
  }
  return mix(sharp, soft, min(0.25 * width * width, 1.0));
}

float largestOf(vec3 values) {
  return max(values.r, max(values.g, values.b));
}

vec4 seenAlongPath(ivec2 pixel) {
  vec2 point = vec2(pixel) + 0.5 + path.offset;
  float width = sqrt(path.blurSquared) * view.size.y;
  vec4 green = behindAt(point, width), red = green, blue = green;
  if (path.fringe != vec2(0.0)) {
    red = behindAt(point - path.fringe, width);
    blue = behindAt(point + path.fringe, width);
  }
  vec3 light = path.light + path.transmittance * vec3(red.r, green.g, blue.b);
  // The share of the background that shows. One alpha cannot tint it, so the colour carries what differs between
  // channels. Alpha is also enough to carry the highlights.
  vec3 uncovered = path.transmittance * (1.0 - vec3(red.a, green.a, blue.a));
  float alpha = clamp(max(largestOf(1.0 - uncovered), largestOf(light)), 0.0, 1.0);
  return min(vec4(light + background * max(uncovered - (1.0 - alpha), 0.0), alpha), kLargestHalf);
}
