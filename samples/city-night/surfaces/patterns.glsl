// Hashes are integer arithmetic, so that every driver and back end draws the same city.
uint hash(uint value) {
  value = (value ^ (value >> 16)) * 0x7feb352du;
  value = (value ^ (value >> 15)) * 0x846ca68bu;
  return value ^ (value >> 16);
}

uint hash(vec2 cell, uint seed) {
  uvec2 key = uvec2(ivec2(floor(cell)));
  return hash(key.x * 0x9e3779b1u + key.y * 0x85ebca77u + seed);
}

// Four independent numbers from 0 to 1.
vec4 dice(uint bits) {
  return (vec4((uvec4(bits) >> uvec4(0, 8, 16, 24)) & 255u) + 0.5) / 256.0;
}

// Four independent channels of value noise, between the cells `low` and `high`.
vec4 noiseBetween(vec2 low, vec2 high, vec2 within) {
  vec2 share = smoothstep(0.0, 1.0, within);
  vec4 below = mix(dice(hash(low, 0u)), dice(hash(vec2(high.x, low.y), 0u)), share.x);
  vec4 above = mix(dice(hash(vec2(low.x, high.y), 0u)), dice(hash(high, 0u)), share.x);
  return mix(below, above, share.y);
}

vec4 noise(vec2 point) {
  vec2 cell = floor(point);
  return noiseBetween(cell, cell + 1.0, point - cell);
}

// It repeats after a number of `cells` that is a power of two.
vec4 tiledNoise(vec2 point, float cells) {
  vec2 cell = floor(point);
  return noiseBetween(mod(cell, cells), mod(cell + 1.0, cells), point - cell);
}

// The share of a pixel, `footprint` wide at `x`, that lies within `halfWidth` of zero.
float band(float x, float halfWidth, float footprint) {
  return max(min(x + 0.5 * footprint, halfWidth) - max(x - 0.5 * footprint, -halfWidth), 0.0) / footprint;
}

// The same for a stripe `duty` wide in the middle of every unit. Far away it tends to `duty`, and never aliases.
float stripes(float x, float duty, float footprint) {
  vec2 ends = fract(x) - 0.5 * (1.0 - duty) + vec2(-0.5, 0.5) * footprint;
  vec2 covered = floor(ends) * duty + min(fract(ends), duty);
  return (covered.y - covered.x) / footprint;
}

// 1 while features one unit wide span several pixels, and 0 once they are smaller than one.
float resolved(float footprint) {
  return 1.0 - smoothstep(0.4, 1.2, footprint);
}

vec2 footprintOf(vec2 coordinates) {
  return max(fwidth(coordinates), 1e-3);
}
