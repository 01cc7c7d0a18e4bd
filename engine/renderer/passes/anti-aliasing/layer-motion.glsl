// A pixel has one history, but its blended layers and what is behind them may move apart. The history follows whichever
// has more detail there, and is dropped as far as the other would smear: a reactive mask, as in AMD's FidelityFX Super
// Resolution 2.
#include "traits.glsl"

// Of forward/depths.frag.glsl.
uniform texture2D drift;
// The picture behind the layers.
uniform texture2D behind;

struct Layers {
  // The neighbour whose opaque surface `offset` counts from.
  ivec2 front;
  vec2 offset;
  float speed;
  // How much of the history to drop.
  float reactivity;
  // The least and the most that they show.
  vec2 amounts;
};

ivec2 neighbourOf(ivec2 pixel, int tap) {
  return clampToPicture(pixel + ivec2(tap % 3, tap / 3) - 1);
}

// It includes `source`, where the layers were, since a history that follows them shows what is behind there.
float contrastBehind(ivec2 pixel, ivec2 source) {
  float least = 1e9, most = 0.0;
  for (int tap = 0; tap < 10; tap++) {
    vec4 texel = texelFetch(behind, tap < 9 ? neighbourOf(pixel, tap) : source, 0);
    float amount = amountOf(min(luminanceOf(texel.rgb), 1e4), texel.a);
    least = min(least, amount);
    most = max(most, amount);
  }
  return most - least;
}

Layers layersAround(ivec2 pixel, ivec2 front) {
  Layers layers = Layers(front, vec2(0.0), 0.0, 0.0, vec2(1e9, 0.0));
  ivec2 strongest = pixel;
  for (int tap = 0; tap < 9; tap++) {
    vec2 own = texelFetch(traits, neighbourOf(pixel, tap), 0).zw;
    if (own.x > layers.amounts.y) strongest = neighbourOf(pixel, tap);
    layers.amounts = vec2(min(layers.amounts.x, own.x), max(layers.amounts.y, own.x));
    layers.speed = max(layers.speed, own.y);
  }
  if (layers.amounts.y == 0.0) return layers;

  vec4 moved = texelFetch(drift, strongest, 0);
  vec2 offset = moved.xy / max(moved.a, 1e-4);
  float contrast = layers.amounts.y - layers.amounts.x;
  float seenThrough = contrastBehind(pixel, clampToPicture(pixel + ivec2(round(offset)))) * (1.0 - moved.a);
  float smear = layers.speed * contrast;
  // Additive layers have no alpha to weigh their motion by.
  if (moved.a > 0.02 && (contrast > seenThrough || moved.a > 0.95)) {
    layers.front = strongest;
    layers.offset = offset;
    // How the layers slip against each other: the standard deviation, less what rounding to half floats may add.
    float spread = sqrt(max(0.99 * min(moved.z, 1e5) / moved.a - dot(offset, offset), 0.0));
    smear = spread * contrast + length(offset) * seenThrough;
  }
  layers.reactivity = min(1.25 * sqrt(max(smear, 0.0) / (layers.amounts.y + 0.05)), 1.0);
  return layers;
}

// Whether layers have come or gone since the history. One thinner than a pixel comes and goes with the jitter alone, so
// going counts only with motion.
float changeOf(Layers layers, float pastAmount, float speed) {
  float excess = max(layers.amounts.x - pastAmount, (pastAmount - layers.amounts.y) * min(4.0 * speed, 1.0));
  return clamp(4.0 * excess / (max(layers.amounts.y, pastAmount) + 0.05), 0.0, 1.0);
}
