// Temporal anti-aliasing (TAA): Karis, "High Quality Temporal Supersampling", 2014. Reprojects the history, clamps it
// to the neighbourhood in YCoCg, and blends this frame in.
#include <frameplan/color.glsl>
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/scene.glsl>
#include <frameplan/view.glsl>
#include "coverage.glsl"

uniform texture2D motion;
uniform texture2D pickMap;
uniform texture2D color;
uniform texture2D history;
// The previous frame's object speed at each pixel, in pixels per frame.
uniform texture2D previousSpeeds;
layout(r16f) uniform writeonly image2D speeds;
layout(push_constant) uniform Constants {
  // 1 when there is no history.
  float taaBlendFactor;
  // Nothing moves, so the history needs no reprojection or clamping.
  uint isStill;
  uint version;
  uint framesWithUpdates;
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

vec4 shadeTexel(ivec2 pixel) {
  vec4 fresh = vec4(0.0), lowest = vec4(1e9), highest = vec4(-1e9);
  float total = 0.0;
  // Motion vector dilation: use the neighbour nearest to the camera, so that an edge moves with the foreground.
  ivec2 front = pixel;
  float frontDepth = loadDepth(pixel);
  for (int tap = 0; tap < 9; tap++) {
    ivec2 offset = ivec2(tap % 3, tap / 3) - 1;
    ivec2 other = clampToPicture(pixel + offset);
    vec4 value = compress(texelFetch(color, other, 0));
    vec2 apart = vec2(offset) + view.jitter;
    float weight = exp(-4.0 * dot(apart, apart));
    fresh += value * weight;
    total += weight;
    lowest = min(lowest, value);
    highest = max(highest, value);
    float depth = loadDepth(other);
    if (depth > frontDepth) {
      frontDepth = depth;
      front = other;
    }
  }
  fresh /= total;
  vec2 own = texelFetch(motion, front, 0).xy;
  float speed = length(own);
  imageStore(speeds, pixel, vec4(speed));
  if (taaBlendFactor == 1.0) return expand(fresh);
  if (isStill != 0u) return expand(mix(compress(texelFetch(history, pixel, 0)), fresh, taaBlendFactor));

  vec2 centre = vec2(pixel) + 0.5;
  vec2 previous = previousPixelAt(vec4(viewPointOf(centre - view.jitter, distanceAt(frontDepth)), 1.0)) + own;
  bool wasSeen = all(greaterThan(previous, vec2(0.0))) && all(lessThan(previous, view.size));
  if (!wasSeen) return expand(fresh);

  // Disocclusion: a change in speed means that the history shows another object, even if its colour is similar.
  float previousSpeed = textureLod(sampler2D(previousSpeeds, LINEAR_CLAMP), previous / view.size, 0.0).r;
  float uncovered = smoothstep(0.1, 0.5, abs(previousSpeed - speed) - 0.25 * speed);
  // A reactive mask: the history of a video is wrong, though nothing has moved. Its edges keep some, to stay smooth.
  float updated = framesWithUpdates > 0u ? updatedShare(pixel) : 0.0;
  uncovered = max(uncovered, updated * updated * updated);
  // Widen the clamp when there is little motion, to keep sub-pixel detail that this frame's samples missed.
  float travel = min(distance(previous, centre), 1.0);
  vec4 slack = (highest - lowest) * (updated > 0.0 ? 0.0 : 0.25 * (1.0 - travel));
  vec4 past = min(max(compress(historyAt(previous) * vec4(vec3(view.exposureChange), 1.0)), lowest - slack), highest + slack);
  return expand(mix(past, fresh, max(max(taaBlendFactor, 0.12 * travel), uncovered)));
}
