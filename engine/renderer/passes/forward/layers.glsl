// Order-independent transparency by a k-buffer (Bavoil et al., "Multi-Fragment Effects on the GPU using the k-Buffer",
// 2007), filled in two sweeps with 32-bit atomics (Liu et al., "FreePipe", 2010). The first sweep finds the depth of
// each pixel's layer k + 1. The second stores the fragments in front of it, and blends the rest, the tail, in the order
// that they are drawn. Neither set depends on the order of threads.
#include <frameplan/color.glsl>

// The planes of the `layers` texture array. Depths are the bits of floats, which sort as the floats do.
const int kCountPlane = 0;
// One more than the index of the nearest object.
const int kPickPlane = 1;
// The depth of the nearest fragment that hides all behind it.
const int kSolidPlane = 2;
const int kNearestPlane = 3;
const int kTailPlane = 4;
// Also in forward.ts.
const int kHeaderPlanes = 5, kLayerPlanes = 3, kMaxLayers = 8;

int capacityOf(int planes) {
  return (planes - kHeaderPlanes) / kLayerPlanes;
}

// Where the first sweep keeps the depth of this rank, from 0 to `capacity`. The second overwrites those between.
int planeOfDepth(int rank, int capacity) {
  return rank == 0 ? kNearestPlane : rank == capacity ? kTailPlane : kHeaderPlanes + rank;
}

ivec3 wordOfLayer(ivec2 pixel, int layer, int word) {
  return ivec3(pixel, kHeaderPlanes + layer * kLayerPlanes + word);
}

struct Layer {
  float depth;
  // Layers whose depths differ by less than this are coplanar, and the higher `order` is on top.
  float tolerance;
  uint order;
  // Pre-exposed, and multiplied by the opacity.
  vec3 color;
  // The share of what is behind it that it hides.
  float alpha;
  bool isUnlit;
  bool isAdditive;
  // It has a Refraction, which gives its alpha once it is unpacked.
  bool isTransmissive;
};

// Also in draw-order.ts.
const uint kOrderBits = 18u;
// It holds every 8-bit alpha exactly.
const float kAlphaSteps = 1020.0;
// In place of an alpha.
const uint kTransmissiveCode = 1023u;
// Relative to the depth. It is a few steps of a float.
const float kLeastTolerance = 1.0 / 2097152.0;

// Three 9-bit square roots under one exponent, which is finer than 8-bit sRGB in every channel.
uint packColor(vec3 color) {
  float exponent = clamp(ceil(log2(max(max(color.r, color.g), max(color.b, 1e-9)))), -15.0, 16.0);
  uvec3 roots = uvec3(round(sqrt(min(color * exp2(-exponent), 1.0)) * 511.0));
  return roots.r | roots.g << 9 | roots.b << 18 | uint(exponent + 15.0) << 27;
}

vec3 unpackColor(uint word) {
  vec3 roots = vec3(uvec3(word, word >> 9, word >> 18) & 511u) / 511.0;
  return roots * roots * exp2(float(word >> 27) - 15.0);
}

// A depth is at most 1, so its top two bits are free. Nearer layers have a greater first word.
uvec3 packLayer(Layer layer) {
  uint doublings = uint(clamp(ceil(log2(layer.tolerance / (layer.depth * kLeastTolerance))), 0.0, 15.0));
  uint alpha = layer.isTransmissive ? kTransmissiveCode : uint(round(layer.alpha * kAlphaSteps));
  return uvec3(floatBitsToUint(layer.depth) << 2 | uint(layer.isUnlit) << 1 | uint(layer.isAdditive),
               (alpha << 4 | doublings) << kOrderBits | layer.order, packColor(layer.color));
}

Layer unpackLayer(uvec3 words) {
  float depth = uintBitsToFloat(words.x >> 2);
  uint alpha = words.y >> kOrderBits + 4u;
  return Layer(depth, depth * kLeastTolerance * float(1u << (words.y >> kOrderBits & 15u)), words.y & (1u << kOrderBits) - 1u,
               unpackColor(words.z), float(alpha) / kAlphaSteps, (words.x & 2u) != 0u, (words.x & 1u) != 0u, alpha == kTransmissiveCode);
}

// The luminance of a layer if it is unlit, if it is additive, and in any case; and its alpha. It blends as colours do.
vec4 tallyOf(Layer layer) {
  return vec4(vec3(layer.isUnlit, layer.isAdditive, 1.0) * luminanceOf(layer.color), layer.alpha);
}
