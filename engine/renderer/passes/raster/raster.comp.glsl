// Culls triangles and rasterizes the small ones, as in Karis et al., "A Deep Dive into Nanite Virtualized Geometry",
// 2021. The rest are left to the hardware. With 32-bit atomics it takes two sweeps: one for the nearest depth, and one
// with IDS for the lowest id at that depth. Neither result depends on the order of the threads.
#include "constants.glsl"
#if OCCLUSION && DEPTH_ONLY
readonly buffer Casters { uint casters[]; };
#define INSTANCE_OF(draw, instance) (draw.firstInstance + instance < testedCasters ? casters[draw.firstInstance + instance] : draws[draw.instancesAt + instance])
#endif
#include "fetch.glsl"
#include "small-triangle.glsl"
#include "triangle-setup.glsl"

layout(local_size_x = 64) in;
// Also in batch-recorder.ts.
const uint kPrimitivesPerThread = 4u;

#if IDS
uniform texture2D finalDepth;
layout(r32ui) uniform uimage2D ids;
uint currentId;

void cover(ivec2 pixel, float depth) {
  if (depth == texelFetch(finalDepth, pixel, 0).r) imageAtomicMin(ids, pixel, currentId);
}

void leaveToHardware(uint id, uint corners) {}
#else
// Positive floats sort as their bits do, and a negative one never wins.
buffer RasterDepth { int rasterDepth[]; };
buffer Leftovers { uint leftovers[]; };
buffer DrawArguments { uint drawArguments[]; };

void cover(ivec2 pixel, float depth) {
  atomicMax(rasterDepth[depthPlace.x + uint(pixel.y) * depthPlace.y + uint(pixel.x)], floatBitsToInt(depth));
}

// If the list overflows, the hardware goes through the whole batch.
void leaveToHardware(uint id, uint corners) {
  uint slot = atomicAdd(leftovers[list.x], 1u);
  if (slot < list.z) leftovers[list.y + slot] = id;
  atomicMax(drawArguments[list.x * 4u], corners * (slot < list.z ? slot + 1u : idRange.y - idRange.x));
}
#endif

#if OCCLUSION && DEPTH_ONLY
#include "../shadow-cache/occluders.glsl"

bool isOccluded(ivec2 first, ivec2 last, float nearest) {
  if (testedCasters == 0u || depthPlace.y == 0u) return false;
  uvec2 corner = uvec2(depthPlace.x % depthPlace.y, depthPlace.x / depthPlace.y);
  return isBehindOccluders(corner + uvec2(first), corner + uvec2(last), depthPlace.y, nearest);
}
#elif OCCLUSION
#include "../visibility/depth-pyramid.glsl"
#else
bool isOccluded(ivec2 first, ivec2 last, float nearest) {
  return false;
}
#endif

// Returns whether the hardware must draw it.
bool drawTriangle(vec4 a, vec4 b, vec4 c, uint flags) {
  TriangleSetup t = setUpTriangle(a, b, c, flags);
  if (t.kind == kLarge) return !isOccluded(t.first, t.last, max(max(t.depths.x, t.depths.y), t.depths.z));
  if (t.kind != kSmall) return t.kind == kClipped;
  bool isFront = (t.b.y - t.a.y) * (t.c.x - t.a.x) > (t.b.x - t.a.x) * (t.c.y - t.a.y);
  if ((flags & kDoubleSided) != 0u || isFront == ((flags & kMirrored) == 0u))
    rasterize(t.a, t.b, t.c, t.depths, t.first, t.last, slopeBias);
  return false;
}

void main() {
  uint id = idRange.x + (firstGroup * gl_WorkGroupSize.x + gl_GlobalInvocationID.x) * kPrimitivesPerThread;
  uint end = min(id + kPrimitivesPerThread, idRange.y);
  uint drawIndex = findDraw(drawRange.x, drawRange.y, kFirstId, id);
  while (id < end) {
    if (drawIndex + 1u < drawRange.y && draws[(drawIndex + 1u) * kDrawWords + kFirstId] == id) drawIndex++;
    Draw draw = loadDraw(drawIndex);
    Primitive primitive = primitiveOf(draw, id);
    uint instanceEnd = min(id + draw.primitives - primitive.index, end);
    if (IDS != 0 ? primitive.phase == kHidden : primitive.phase != phase) {
      id = instanceEnd;
      continue;
    }
    Object object = loadObject(meshOf(draw), primitive.object);
    for (uint index = primitive.index; id < instanceEnd; id++, index++) {
      mat3 positions = fetchPositions(draw, primitive.object, index);
      vec4 a = clipOf(projection, object, positions[0]), b = clipOf(projection, object, positions[1]), c = clipOf(projection, object, positions[2]);
#if IDS
      currentId = id;
#endif
      uint corners = cornersOf(draw.flags);
      if (corners < 3u || drawTriangle(a, b, c, draw.flags)) leaveToHardware(id, corners);
    }
  }
}
