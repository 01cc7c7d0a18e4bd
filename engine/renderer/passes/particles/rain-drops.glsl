// Shared by the two passes of the rain simulation. Drops are in world space, and wrap within a cube around the camera.
#include <frameplan/sampling.glsl>

const uint kThreads = 256;
layout(local_size_x = kThreads) in;
// The position, and 1 if the drop is in view.
buffer Drops { vec4 drops[]; };
// How many of each group's drops are in view.
buffer GroupCounts { uint groupCounts[]; };
layout(push_constant) uniform Constants {
  vec3 velocity;
  float reach;
  float deltaTime;
  // Drops from this index on are not initialized yet.
  uint keptDrops;
  uint groups;
};

// From 0 to 1.
float sizeOf(uint drop) {
  return randomsOf(uvec3(drop, 1u, 0u)).w;
}

// Large drops fall faster, and gusts sweep through them all.
vec3 velocityOf(uint drop, vec3 position) {
  vec2 gust = sin(position.zx * 0.21 + position.y * 0.13 + view.time * vec2(1.1, 0.7));
  vec2 stray = randomsOf(uvec3(drop, 2u, 0u)).xy - 0.5;
  return velocity * mix(0.75, 1.2, sizeOf(drop)) + length(velocity) * 0.04 * vec3(gust + stray, 0.0).xzy;
}
