// Finds whether the space in view admits any of the sky, from points in the air before its surfaces. If it does, light
// that has bounced many times reaches all of it. If it is sealed, none does.
#include <frameplan/g-buffer.glsl>
#include <frameplan/sampling.glsl>
#include "sky-maps.glsl"

const uint kSide = 16u, kGrid = 2u * kSide;
layout(local_size_x = kSide, local_size_y = kSide) in;
layout(push_constant) uniform Constants {
  vec3 centre;
  float reach;
  // How much of the previous frame's result stays, so that facing a wall does not put a room's light out.
  float kept;
};

// The least share of the sky's light that a surface gets.
buffer Admitted { float leastOpen; };

const float kInSealedRoom = 0.0001, kInRoomWithWindows = 0.02;

shared uint hits;

void main() {
  if (gl_LocalInvocationIndex == 0u) hits = 0u;
  barrier();
  float own = 0.0;
  for (uint part = 0u; part < 4u; part++) {
    uvec2 cell = gl_LocalInvocationID.xy * 2u + uvec2(part % 2u, part / 2u);
    ivec2 pixel = ivec2((vec2(cell) + 0.5) * view.size / float(kGrid));
    vec3 surface = viewPointAt(pixel, loadDepth(pixel));
    vec3 point = viewToWorld(surface - sightTo(surface) * mix(0.15, 1.0, randomsOf(uvec3(cell, 0u)).x));
    if (distance(point, centre) > reach) own += float(kViews);
    else for (uint index = 0u; index < kViews; index++) own += seesSky(index, point);
  }
  atomicAdd(hits, uint(own));
  barrier();
  if (gl_LocalInvocationIndex != 0u) return;
  float found = mix(kInSealedRoom, kInRoomWithWindows, smoothstep(0.0003, 0.002, float(hits) / float(kGrid * kGrid * kViews)));
  leastOpen = kept > 0.0 ? max(found, leastOpen * kept) : found;
}
