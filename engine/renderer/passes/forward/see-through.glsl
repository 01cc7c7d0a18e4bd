// The part of the resolve for pixels with glass. Their layers tint each other, and together they shift and blur the
// opaque picture.
#include "refraction.glsl"

uniform utexture2DArray refractions;
// The mips of `color`, from half its size.
uniform texture2D blurred;

// The layers so far, from the back.
struct Path {
  bool hasGlass;
  vec3 light;
  vec3 transmittance;
  // In pixels: green's offset, and from there to blue's.
  vec2 offset;
  vec2 fringe;
  float blurSquared;
};

Path path = Path(false, vec3(0.0), vec3(1.0), vec2(0.0), vec2(0.0), 0.0);

// It also gives a transmissive layer its alpha.
void addToPath(ivec2 pixel, int slot, inout Layer layer) {
  vec3 transmittance = vec3(1.0 - layer.alpha);
  if (layer.isTransmissive) {
    uvec3 words;
    [[unroll]] for (int word = 0; word < kLayerPlanes; word++) words[word] = texelFetch(refractions, wordOfRefraction(pixel, slot, word), 0).x;
    Refraction refraction = unpackRefraction(words);
    transmittance = refraction.transmittance;
    layer.alpha = alphaOf(refraction);
    path.hasGlass = true;
    path.offset += refraction.offset;
    path.fringe += refraction.offset * refraction.dispersion;
    path.blurSquared += refraction.blur * refraction.blur;
  }
  path.light = layer.color + path.light * transmittance;
  path.transmittance *= transmittance;
}

// `width` is the blur's, in pixels. Four taps hide the mip's texels.
vec4 opaqueAt(vec2 point, float width) {
  vec4 sharp = textureLod(sampler2D(color, LINEAR_CLAMP), point / view.size, 0.0), soft = vec4(0.0);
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
  vec4 green = opaqueAt(point, width), red = green, blue = green;
  if (path.fringe != vec2(0.0)) {
    red = opaqueAt(point - path.fringe, width);
    blue = opaqueAt(point + path.fringe, width);
  }
  vec3 light = path.light + path.transmittance * vec3(red.r, green.g, blue.b);
  // The share of the background that shows. One alpha cannot tint it, so the colour carries what differs between
  // channels. Alpha is also enough to carry the highlights.
  vec3 uncovered = path.transmittance * (1.0 - vec3(red.a, green.a, blue.a));
  float alpha = clamp(max(largestOf(1.0 - uncovered), largestOf(light)), 0.0, 1.0);
  return vec4(light + background * max(uncovered - (1.0 - alpha), 0.0), alpha);
}
