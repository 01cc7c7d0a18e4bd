// Temporal anti-aliasing (TAA): Karis, "High Quality Temporal Supersampling", 2014. Reprojects the history, clamps it
// to the neighbourhood in YCoCg, and blends this frame in.
#include <frameplan/color.glsl>
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/scene.glsl>
#include <frameplan/view.glsl>
#include "coverage.glsl"
#include "layer-motion.glsl"
#include "traits.glsl"

uniform texture2D motion;
uniform texture2D pickMap;
uniform texture2D color;
uniform texture2D history;
// The shares of traits.glsl; the speed of the objects at each pixel, in pixels per frame; and how much layers show there.
uniform texture2D previousTraits;
layout(rgba16f) uniform writeonly image2D newTraits;
layout(push_constant) uniform Constants {
  // 1 when there is no history.
  float taaBlendFactor;
  // Nothing moves, so the history needs no reprojection or clamping.
  uint isStill;
  uint version;
  uint framesWithUpdates;
  uint hasBlended;
};

// Colours are averaged as luma and chroma, with highlights compressed so that one bright sample cannot flicker.
const float kCompression = 0.4;

// Alpha is coverage. Colour is compressed as if it covered the pixel, so that an edge keeps its surface's colour.
float coverageOf(float alpha) {
  return isCovered(alpha) ? alpha : 1.0;
}

vec4 compress(vec4 linear) {
  vec3 c = linear.rgb / (1.0 + kCompression * luminanceOf(linear.rgb) / coverageOf(linear.a));
  return vec4(0.25 * (c.r + c.b) + 0.5 * c.g, 0.5 * (c.r - c.b), 0.5 * c.g - 0.25 * (c.r + c.b), linear.a);
}

vec4 expand(vec4 c) {
  vec3 rgb = max(vec3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z), 0.0);
  return vec4(rgb / max(1.0 - kCompression * luminanceOf(rgb) / coverageOf(c.a), 1e-3), min(c.a, 1.0));
}

vec4 historyTap(float x, float y, float weight) {
  return textureLod(sampler2D(history, LINEAR_CLAMP), vec2(x, y) / view.size, 0.0) * weight;
}

// Catmull-Rom in five bilinear taps, since plain bilinear filtering would add blur every frame.
vec4 historyAt(vec2 pixel) {
  vec2 centre = floor(pixel - 0.5) + 0.5;
  vec2 t = pixel - centre;
  vec2 before = -0.5 * t * (1.0 - t) * (1.0 - t), after = -0.5 * t * t * (1.0 - t);
  vec2 inner = 1.0 - before - after;
  vec2 middle = centre + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
  vec4 sum = historyTap(middle.x, middle.y, inner.x * inner.y) +
             historyTap(centre.x - 1.0, middle.y, before.x * inner.y) + historyTap(centre.x + 2.0, middle.y, after.x * inner.y) +
             historyTap(middle.x, centre.y - 1.0, inner.x * before.y) + historyTap(middle.x, centre.y + 2.0, inner.x * after.y);
  // The four corners are left out.
  return max(sum / (1.0 - (1.0 - inner.x) * (1.0 - inner.y)), 0.0);
}

// The share of the pixel and its four neighbours that show a texture which has been updated since the history.
float updatedShare(ivec2 pixel) {
  float share = 0.0;
  for (int tap = 0; tap < 5; tap++) {
    ivec2 offset = ivec2(tap == 1 ? 1 : tap == 2 ? -1 : 0, tap == 3 ? 1 : tap == 4 ? -1 : 0);
    uint number = uint(texelFetch(pickMap, clampToPicture(pixel + offset), 0).x);
    if (number == 0u) continue;
    float updatedAt = materials[materialOf(objects[number - 1u])].updatedAt;
    if (updatedAt >= 0.0 && (version - uint(updatedAt) & 0xffffffu) < framesWithUpdates) share += 0.2;
  }
  return share;
}

// Shares are averaged by luma. A covered pixel counts a little even if it is black.
float weightOfShares(vec4 compressed) {
  return max(compressed.x + 1e-3 * compressed.a, 0.0);
}

// A compressed colour, and the first three of its traits.
struct Sample {
  vec4 color;
  vec2 shares;
  float amount;
};

vec4 blend(ivec2 pixel, Sample past, Sample fresh, float factor, float speed) {
  vec2 weights = vec2(weightOfShares(past.color) * (1.0 - factor), weightOfShares(fresh.color) * factor);
  vec2 shares = mix(past.shares, fresh.shares, weights.y / max(weights.x + weights.y, 1e-20));
  imageStore(newTraits, pixel, vec4(shares, speed, mix(past.amount, fresh.amount, factor)));
  return expand(mix(past.color, fresh.color, factor));
}

float filterWeightAt(ivec2 offset) {
  vec2 apart = vec2(offset) + view.jitter;
  return exp(-4.0 * dot(apart, apart));
}

// A still has no use for the neighbourhood, so it takes only the four samples around the pixel's centre.
vec4 addToMean(ivec2 pixel) {
  Sample fresh = Sample(vec4(0.0), vec2(0.0), 0.0);
  float total = 0.0;
  for (int tap = 0; tap < 4; tap++) {
    ivec2 offset = ivec2(tap % 2, tap / 2) - ivec2(greaterThan(view.jitter, vec2(0.0))), other = clampToPicture(pixel + offset);
    vec4 value = compress(texelFetch(color, other, 0));
    float weight = filterWeightAt(offset);
    fresh.color += value * weight;
    if (weightOfShares(value) > 0.0) fresh.shares += loadTraits(other, hasBlended != 0u).xy * (weightOfShares(value) * weight);
    total += weight;
  }
  fresh.shares /= max(weightOfShares(fresh.color), 1e-20);
  fresh.color /= total;
  Sample mean = fresh;
  if (taaBlendFactor < 1.0) mean.color = compress(texelFetch(history, pixel, 0));
  if (taaBlendFactor < 1.0 && weightOfShares(mean.color) > 0.0) mean.shares = texelFetch(previousTraits, pixel, 0).xy;
  return blend(pixel, mean, fresh, taaBlendFactor, 0.0);
}

vec4 shadeTexel(ivec2 pixel) {
  if (isStill != 0u) return addToMean(pixel);
  Sample fresh = Sample(vec4(0.0), vec2(0.0), 0.0);
  vec4 lowest = vec4(1e9), highest = vec4(-1e9);
  vec2 leastShares = vec2(1.0), mostShares = vec2(0.0);
  float total = 0.0;
  // Motion vector dilation: use the neighbour nearest to the camera, so that an edge moves with the foreground.
  ivec2 front = pixel;
  float frontDepth = loadDepth(pixel);
  for (int tap = 0; tap < 9; tap++) {
    ivec2 offset = ivec2(tap % 3, tap / 3) - 1;
    ivec2 other = clampToPicture(pixel + offset);
    vec4 value = compress(texelFetch(color, other, 0));
    vec4 own = loadTraits(other, hasBlended != 0u);
    float weight = filterWeightAt(offset);
    fresh.color += value * weight;
    fresh.shares += own.xy * (weightOfShares(value) * weight);
    fresh.amount += own.z * weight;
    total += weight;
    lowest = min(lowest, value);
    highest = max(highest, value);
    if (weightOfShares(value) > 0.0) {
      leastShares = min(leastShares, own.xy);
      mostShares = max(mostShares, own.xy);
    }
    float depth = loadDepth(other);
    if (depth > frontDepth) {
      frontDepth = depth;
      front = other;
    }
  }
  fresh.shares /= max(weightOfShares(fresh.color), 1e-20);
  fresh.color /= total;
  fresh.amount /= total;
  Layers layers = Layers(front, vec2(0.0), 0.0, 0.0, vec2(0.0));
  if (hasBlended != 0u) {
    layers = layersAround(pixel, front);
    frontDepth = loadDepth(layers.front);
  }
  vec2 own = texelFetch(motion, layers.front, 0).xy;
  float speed = length(own) + layers.speed;
  if (taaBlendFactor == 1.0) return blend(pixel, fresh, fresh, 1.0, speed);

  vec2 centre = vec2(pixel) + 0.5;
  vec2 previous = previousPixelAt(vec4(viewPointOf(centre - view.jitter, distanceAt(frontDepth)), 1.0)) + own + layers.offset;
  bool wasSeen = all(greaterThan(previous, vec2(0.0))) && all(lessThan(previous, view.size));
  if (!wasSeen) return blend(pixel, fresh, fresh, 1.0, speed);

  // Disocclusion: a change in speed means that the history shows another object, even if its colour is similar.
  vec4 before = textureLod(sampler2D(previousTraits, LINEAR_CLAMP), previous / view.size, 0.0);
  float uncovered = smoothstep(0.1, 0.5, abs(before.z - speed) - 0.25 * speed);
  uncovered = max(uncovered, max(layers.reactivity, changeOf(layers, before.w, max(speed, before.z))));
  // A reactive mask: the history of a video is wrong, though nothing has moved. Its edges keep some, to stay smooth.
  float updated = framesWithUpdates > 0u ? updatedShare(pixel) : 0.0;
  uncovered = max(uncovered, updated * updated * updated);
  // Widen the clamp when there is little motion, to keep sub-pixel detail that this frame's samples missed.
  float travel = min(distance(previous, centre), 1.0);
  vec4 slack = (highest - lowest) * (updated > 0.0 ? 0.0 : 0.25 * (1.0 - travel));
  vec4 past = min(max(compress(historyAt(previous) * vec4(vec3(view.exposureChange), 1.0)), lowest - slack), highest + slack);
  vec2 pastShares = min(max(before.xy, leastShares), mostShares);
  return blend(pixel, Sample(past, pastShares, before.w), fresh, max(max(taaBlendFactor, 0.12 * travel), uncovered), speed);
}
