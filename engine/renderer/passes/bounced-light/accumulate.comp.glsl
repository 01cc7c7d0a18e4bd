// Averages bounced light over frames. Its noise is too broad for anti-aliasing, whose clamp would let it flicker.
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>

uniform texture2D source;
uniform texture2D history;
// Each texel's linear depth, and the frames in its mean.
uniform texture2D previousTraits;
layout(rg32f) uniform writeonly image2D traits;
layout(push_constant) uniform Constants { float mostFrames; };

// Variance clipping (Salvi, "An Excursion in Temporal Supersampling", 2016), so that a light that moves leaves no trail.
vec4 clipped(vec4 past, ivec2 texel) {
  vec4 mean = vec4(0.0), meanSquare = vec4(0.0);
  for (int tap = 0; tap < 9; tap++) {
    vec4 value = texelFetch(source, clamp(texel + 2 * (ivec2(tap % 3, tap / 3) - 1), ivec2(0), imageSize(result) - 1), 0);
    mean += value / 9.0;
    meanSquare += value * value / 9.0;
  }
  vec4 room = 2.0 * sqrt(max(meanSquare - mean * mean, 0.0));
  return clamp(past, mean - room, mean + room);
}

vec4 shadeTexel(ivec2 texel) {
  vec3 point = viewPointAt(texel * 4, loadDepth(texel * 4));
  vec4 fresh = texelFetch(source, texel, 0), past = vec4(0.0), before = view.viewToPrevious * vec4(point, 1.0);
  float wasAway = view.perspective != 0.0 ? before.w : distanceAt(before.z), total = 0.0, frames = 0.0;
  vec2 place = (previousPixelAt(vec4(point, 1.0)) - view.jitter - 0.5) / 4.0;
  // Only the texels that showed a surface at this depth count.
  for (int tap = 0; tap < 4 && mostFrames > 1.0; tap++) {
    vec2 other = floor(place) + vec2(tap % 2, tap / 2), nearness = 1.0 - abs(place - other);
    if (!all(greaterThanEqual(other, vec2(0.0))) || !all(lessThan(other, vec2(imageSize(result))))) continue;
    vec2 known = texelFetch(previousTraits, ivec2(other), 0).xy;
    float weight = abs(known.x - wasAway) < 0.08 * halfExtentAt(wasAway).y ? nearness.x * nearness.y : 0.0;
    past += texelFetch(history, ivec2(other), 0) * weight;
    frames += known.y * weight;
    total += weight;
  }
  frames = total > 0.01 ? min(frames / total + 1.0, mostFrames) : 1.0;
  imageStore(traits, texel, vec4(-point.z, frames, 0.0, 0.0));
  return frames == 1.0 ? fresh : mix(clipped(past / total * vec4(vec3(view.exposureChange), 1.0), texel), fresh, 1.0 / frames);
}
