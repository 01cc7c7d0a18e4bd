#include "view.glsl"

const float kPi = 3.14159265;
const float kGoldenAngle = 2.39996323;

// Hashes a seed to four numbers from 0 to 1. Integer arithmetic gives the same result on every adapter.
vec4 randomsOf(uvec3 seed) {
  uint state = seed.x * 0x9e3779b1u ^ seed.y * 0x85ebca77u ^ seed.z * 0xc2b2ae3du;
  uvec4 bits = (state ^ state >> 15) * uvec4(0x2c1b3c6du, 0x297a2d39u, 0x7feb352du, 0x846ca68bu) + 0x27d4eb2fu;
  bits = (bits ^ bits >> 14) * 0x9e3779b1u;
  return vec4((bits ^ bits >> 16) & 0xffffu) / 65536.0;
}

// Low-discrepancy noise: two numbers from 0 to 1, well distributed over neighbouring pixels and over frames. It uses
// fixed point, to give the same result on every adapter.
vec2 evenNoiseAt(ivec2 pixel) {
  uvec2 bits = uint(pixel.x) * uvec2(0xc13fa9a9u, 0x8e38e38eu) + uint(pixel.y) * uvec2(0x91e10da5u, 0x4f1bbcddu) +
               uint(view.phase) * uvec2(0x9e3779b9u, 0x6a09e667u);
  return vec2(bits >> 16) / 65536.0;
}

// One of `count` points on a Vogel (golden-angle) spiral, which covers the unit disc evenly.
vec2 spiralPoint(uint index, uint count, vec2 noise) {
  float angle = float(index) * kGoldenAngle + 2.0 * kPi * noise.x;
  return vec2(cos(angle), sin(angle)) * sqrt((float(index) + noise.y) / float(count));
}

// An orthonormal basis whose columns are right, up and `backward`.
mat3 basisBehind(vec3 backward) {
  vec3 right = normalize(cross(abs(backward.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), backward));
  return mat3(right, cross(backward, right), backward);
}
