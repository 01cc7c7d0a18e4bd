// Automatic exposure from a trimmed histogram of luminance. One group meters a grid of pixels. Its counts are integers,
// so the result does not depend on the order of threads.
#include "../anti-aliasing/traits.glsl"
#include "state.glsl"

const uint kSide = 16u, kBins = kSide * kSide;
layout(local_size_x = kSide, local_size_y = kSide) in;
uniform texture2D color;
layout(push_constant) uniform Constants {
  // Seconds of scene time since the last metering.
  float elapsed;
  // The picture takes its target at once.
  uint isSettled;
  // The least that the key may be.
  float leastKey;
  // The exposure for a picture with nothing to meter, which may be one that is too dark for half floats.
  float guess;
  uint hasTraits;
};

// The bins span these stops of pre-exposed luminance, which is all that half floats hold.
const float kLowestStop = -24.0, kHighestStop = 16.0, kBinsAStop = float(kBins - 1u) / (kHighestStop - kLowestStop);
const uint kGrid = 6u * kSide;
// The shares of the pixels that are too dark and too bright to count.
const float kDarkest = 0.1, kBrightest = 0.02;

shared uint bins[kBins];

void count(ivec2 pixel) {
  vec4 value = texelFetch(color, pixel, 0);
  float luminance = luminanceOf(value.rgb);
  // No exposure changes a plain background, an unlit colour or black.
  if (value.a <= 0.0 || !(luminance > 0.0) || loadTraits(pixel, hasTraits != 0u).x > 0.01) return;
  float place = clamp((log2(luminance / value.a) - kLowestStop) * kBinsAStop, 0.0, float(kBins) - 1.001);
  // Two bins share the sample, so that the reading does not move in steps.
  float weight = 256.0 * min(value.a, 1.0);
  atomicAdd(bins[uint(place)], uint(weight * (1.0 - fract(place))));
  atomicAdd(bins[uint(place) + 1u], uint(weight * fract(place)));
}

// The value that a scene's mean luminance is shown as. It falls with luminance, so that night looks like night:
// Krawczyk et al., "Perceptual Effects in Real-time Tone Mapping", 2005, scaled for a curve whose middle is linear.
float keyOf(float nits) {
  const float kDecades = 0.30103;
  float decades = kDecades * log2(nits + 1.0);
  // Only snow or sand in the sun is this bright, and neither is grey.
  float snow = 0.3 * smoothstep(3.7, 4.5, decades);
  return max(0.025 + 0.36 * (1.0 - 2.0 / (2.0 + decades)) + snow, leastKey);
}

// The exposure that suits the histogram.
float targetExposure() {
  float total = 0.0;
  for (uint bin = 0u; bin < kBins; bin++) total += float(bins[bin]);
  if (total == 0.0) return guess;

  // The mean is of square roots. One of logarithms would expose for the dark around a lamp, and burn out what it lights.
  float first = kDarkest * total, last = (1.0 - kBrightest) * total, below = 0.0, roots = 0.0;
  for (uint bin = 0u; bin < kBins; bin++) {
    float above = below + float(bins[bin]);
    roots += (clamp(above, first, last) - clamp(below, first, last)) * exp2(0.5 * (kLowestStop + float(bin) / kBinsAStop));
    below = above;
  }
  float root = roots / (last - first), nits = root * root / state.drawn;
  // From an ev100 of about 32 to one of about -12.
  return clamp(keyOf(nits) / nits, exp2(-32.0), exp2(12.0));
}

// Exponential decay in stops, faster towards light as in the eye. A lag of more stops would be a white or black picture.
float adapt(float target) {
  const float kLongestLag = 2.0, kSecondsToLight = 0.35, kSecondsToDark = 0.5;
  float lag = clamp(log2(state.drawn / target), -kLongestLag, kLongestLag);
  return target * exp2(lag * exp(-elapsed / (lag > 0.0 ? kSecondsToLight : kSecondsToDark)));
}

void main() {
  bins[gl_LocalInvocationIndex] = 0u;
  barrier();
  vec2 spacing = vec2(textureSize(color, 0)) / float(kGrid);
  for (uint y = gl_LocalInvocationID.y; y < kGrid; y += kSide)
    for (uint x = gl_LocalInvocationID.x; x < kGrid; x += kSide) count(ivec2((vec2(x, y) + 0.5) * spacing));
  barrier();
  if (gl_LocalInvocationIndex != 0u) return;

  float target = targetExposure();
  float adapted = isSettled != 0u ? target : adapt(target);
  state.adapted = adapted;
  blocks[GAIN_AT] = adapted / state.drawn;
}
