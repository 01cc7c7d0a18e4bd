// Simulates, culls, orients and shades particles for one view. Each workgroup then lists its own visible ones.
#include "quad.glsl"
#include "simulation.glsl"
#include "sort-key.glsl"

layout(local_size_x = kThreads) in;
layout(push_constant) uniform Constants {
  uint count;
  uint runCount;
  uint layers;
};

writeonly buffer NewQuads { Quad newQuads[]; };
writeonly buffer NewOrder { uvec2 newOrder[]; };
writeonly buffer NewGroupCounts { uint newGroupCounts[]; };

// The file that includes this one fills the quad's colours. `sides` are its directions to the right and up.
void shadeQuad(uint index, Particle particle, vec3 centre, mat2x3 sides);

// Moves a point by whole periods, to the cube about `centre`.
vec3 wrapped(vec3 position, vec3 centre, float period) {
  return period > 0.0 ? position - period * round((position - centre) / period) : position;
}

// Any two floats' upper halves, or what is left of them, have an exact product: Dekker, 1971.
vec3 upperHalfOf(vec3 value) {
  return uintBitsToFloat(floatBitsToUint(value) & 0xfffff000u);
}

// As `wrapped` about zero, for a position so far out that the product would be rounded by a metre.
vec3 remainderOf(vec3 position, float period) {
  vec3 turns = round(position / period), manyTurns = upperHalfOf(turns), fewTurns = turns - manyTurns;
  vec3 most = upperHalfOf(vec3(period)), rest = period - most;
  precise vec3 remainder = position - manyTurns * most - manyTurns * rest - fewTurns * most - fewTurns * rest;
  return remainder;
}

// One that wraps is brought near the origin, or it would round the particles' motion away.
vec3 anchorOf(uint style) {
  Anchor anchor = styles[style].anchor;
  float wrap = styles[style].wrap;
  if (wrap == 0.0) return positionOf(anchor);
  return remainderOf(anchor.high.xyz, wrap) - remainderOf(view.origin, wrap) + (anchor.low.xyz - view.originRemainder);
}

bool isInView(vec3 point, float radius) {
  vec2 slack = radius * sqrt(1.0 + view.halfExtent * view.halfExtent * view.perspective);
  vec2 pixel = screenPointOf(vec3(point.xy, min(point.z, -view.near))).xy;
  vec2 outside = (abs(pixel / view.size * 2.0 - 1.0) - 1.0) * halfExtentAt(max(-point.z, view.near));
  return -point.z > view.near && -point.z < view.far && all(lessThan(outside, slack));
}

// Returns its depth key.
uint makeQuad(uint index) {
  Particle particle = particleAt(index, runCount);
  uint style = particle.style;
  float wrap = styles[style].wrap;
  vec3 centre = wrapped(anchorOf(style) + 0.5 * (particle.head + particle.tail), view.eye, wrap), point = worldToView(centre);
  if (wrap > 0.0) particle.color.a *= 1.0 - smoothstep(0.35, 0.5, length(point) / wrap);
  vec3 streak = 0.5 * (particle.head - particle.tail);
  float trueRadius = 0.5 * particle.size, radius = visibleRadius(trueRadius, centre);
  bool isShown = particle.color.a > 0.0 && trueRadius > 0.0 && (layersOf(styles[style].anchor) & layers) != 0u;
  if (!isShown || !isInView(point, radius + length(streak))) return kHiddenKey;

  // It lies in the picture's plane. A streak turns along its path, as the eye sees that.
  vec2 along = (streak * mat3(view.viewToWorld)).xy;
  along -= sightTo(point).xy * (dot(streak, view.viewToWorld[2].xyz) / point.z);
  float stretch = length(along);
  vec2 up = stretch > 1e-3 * radius ? along / stretch : vec2(-sin(particle.angle), cos(particle.angle));
  vec3 upward = mat3(view.viewToWorld) * vec3(up, 0.0), rightward = mat3(view.viewToWorld) * vec3(up.y, -up.x, 0.0);

  float dimming = trueRadius * (trueRadius + stretch) / (radius * (radius + stretch));
  // It fades out before it would fill the picture and be clipped.
  float nearFade = view.perspective != 0.0 ? smoothstep(0.0, 1.0, (-point.z - view.near) / particle.size) : 1.0;
  particle.color.a *= dimming * nearFade;

  newQuads[index].centre = centre;
  newQuads[index].softness = max(styles[style].softness * particle.size, 1e-6);
  newQuads[index].right = rightward * radius;
  newQuads[index].style = style;
  newQuads[index].up = upward * (radius + stretch);
  newQuads[index].frame = particle.frame;
  shadeQuad(index, particle, centre, mat2x3(rightward, upward));
  return depthKeyOf(-point.z);
}

// `rankOf` gives how many of the workgroup's particles come before this thread's, and how many are shown.
#if RAIN
shared uint shownBits[kThreads / 32u];

// Drops only add light, so they keep their order.
uvec2 rankOf(uint thread, uint key) {
  uint own = thread / 32u, bit = 1u << thread % 32u;
  if (thread < kThreads / 32u) shownBits[thread] = 0u;
  barrier();
  if (key != kHiddenKey) atomicOr(shownBits[own], bit);
  barrier();
  uvec2 counts = uvec2(bitCount(shownBits[own] & bit - 1u), 0u);
  for (uint word = 0u; word < kThreads / 32u; word++) counts += uint(bitCount(shownBits[word])) * uvec2(word < own, 1u);
  return counts;
}
#else
shared uint depthKeys[kThreads];

// From far to near.
uvec2 rankOf(uint thread, uint key) {
  depthKeys[thread] = key;
  barrier();
  uvec2 counts = uvec2(0u);
  [[dont_unroll]] for (uint other = 0u; other < kThreads; other++)
    counts += uvec2(comesBefore(uvec2(depthKeys[other], other), uvec2(key, thread)), depthKeys[other] != kHiddenKey);
  return counts;
}
#endif

void main() {
  uint thread = gl_LocalInvocationIndex, index = gl_GlobalInvocationID.x, key = kHiddenKey;
  if (index < count) key = makeQuad(index);
  uvec2 rank = rankOf(thread, key);
  // The sort reads the hidden keys too.
  if (RAIN == 0 || key != kHiddenKey) newOrder[index - thread + rank.x] = uvec2(key, index);
  if (thread == 0u) newGroupCounts[gl_WorkGroupID.x] = rank.y;
}
