// Light culling for clustered shading; glsl/clusters.glsl describes the masks and cites the technique. A workgroup
// tests one block of lights against one tile or depth slice. Atomics only set bits, so the result is deterministic.
#include <frameplan/clusters.glsl>
#include "beam.glsl"

const uint kThreads = 128;
layout(local_size_x = kThreads) in;
writeonly buffer NewMasks { uint newMasks[]; };
writeonly buffer LightsSeen { uint lightsSeen[]; };

shared uint block[kBlockWords];

Beam beamOfTile(uint tile) {
  uint columns = uint(view.tiles.x);
  vec2 tileSize = view.size / view.tiles;
  // Wide enough for any jitter, since a still's samples share the masks.
  return beamThrough(vec2(tile % columns, tile / columns) * tileSize - view.jitter - 0.5, tileSize + 1.0);
}

void main() {
  uint thread = gl_LocalInvocationIndex;
  uint mask = gl_WorkGroupID.y;
  if (thread < kBlockWords) block[thread] = 0u;
  barrier();

  Beam beam = beamOfTile(max(mask, kSlices) - kSlices);
  uint first = gl_WorkGroupID.x * kBlockLights;
  for (uint index = thread; index < kBlockLights && first + index < lightCount; index += kThreads) {
    vec4 sphere = boundsOf(lights[first + index]);
    vec3 centre = worldToView(sphere.xyz);
    bool touches = mask < kSlices ? sliceAt(-centre.z - sphere.w) <= mask && mask <= sliceAt(-centre.z + sphere.w)
                                  : touchesBeam(beam, centre, sphere.w);
    if (touches) {
      atomicOr(block[0], 1u << (index / 32u));
      atomicOr(block[1u + index / 32u], 1u << (index % 32u));
    }
  }
  barrier();

  if (thread < kBlockWords) newMasks[startOfMask(mask) + gl_WorkGroupID.x * kBlockWords + thread] = block[thread];
  if (mask == 0u && thread < kBlockLights / 32u) lightsSeen[first / 32u + thread] = 0u;
}
