// Culls triangles and rasterizes the small ones, as in Karis et al., "A Deep Dive into Nanite Virtualized Geometry",
// 2021. The rest are left to the hardware. With 32-bit atomics it takes two sweeps: one for the nearest depth, and one
// with IDS for the lowest id at that depth. Neither result depends on the order of the threads.
#include "constants.glsl"
#include "fetch.glsl"
#include "small-triangle.glsl"
#include "snapping.glsl"

layout(local_size_x = 64) in;
// Also in batch-recorder.ts.
const uint kPrimitivesPerThread = 4u;
// The largest triangle that a thread rasterizes: its longer side, and the pixels in its box.
const float kMaxSide = 64.0 * 256.0;
const int kMaxPixels = 128;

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

// If the list overflows, the hardware draws the whole batch.
void leaveToHardware(uint id, uint corners) {
  uint slot = atomicAdd(leftovers[list.x], 1u);
  if (slot < list.z) leftovers[list.y + slot] = id;
  atomicMax(drawArguments[list.x * 4u], corners * (slot < list.z ? slot + 1u : idRange.y - idRange.x));
}
#endif

#if OCCLUSION
#include "../visibility/depth-pyramid.glsl"
#else
bool isOccluded(ivec2 first, ivec2 last, float nearest) {
  return false;
}
#endif

// Returns whether the hardware must draw it.
bool drawTriangle(vec4 a, vec4 b, vec4 c, uint flags) {
  vec3 x = vec3(a.x, b.x, c.x), y = vec3(a.y, b.y, c.y), z = vec3(a.z, b.z, c.z), w = vec3(a.w, b.w, c.w);
  bool isOutside = all(lessThan(x, -w)) || all(greaterThan(x, w)) || all(lessThan(y, -w)) || all(greaterThan(y, w));
  vec2 p = subpixelsOf(a, size), q = subpixelsOf(b, size), r = subpixelsOf(c, size);
  bool isClipped = clampsDepth == 0u && (any(greaterThan(z, w)) || any(lessThan(z, vec3(0.0))));
  if (isOutside || isClipped || !isOnGrid(a, p) || !isOnGrid(b, q) || !isOnGrid(c, r)) return !isOutside;

  // Rounding keeps the order of two products, though it may make them equal.
  precise vec2 products = vec2((q.y - p.y) * (r.x - p.x), (q.x - p.x) * (r.y - p.y));
  bool facesAway = (flags & kMirrored) == 0u ? products.x < products.y : products.x > products.y;
  ivec2 middle = ivec2(size) * 128;
  vec2 low = min(min(p, q), r), high = max(max(p, q), r);
  ivec2 first = max((ivec2(low) + middle + 127) >> 8, 0), last = min((ivec2(high) + middle - 128) >> 8, ivec2(size) - 1);
  if ((facesAway && (flags & kDoubleSided) == 0u) || any(greaterThan(first, last))) return false;

  precise vec3 depths = z / w;
  ivec2 box = last - first + 1;
  if (depthPlace.y == 0u || box.x * box.y > kMaxPixels || max(high.x - low.x, high.y - low.y) > kMaxSide)
    return !isOccluded(first, last, max(max(depths.x, depths.y), depths.z));

  ivec2 i = ivec2(p) + middle, j = ivec2(q) + middle, k = ivec2(r) + middle;
  bool isFront = (j.y - i.y) * (k.x - i.x) > (j.x - i.x) * (k.y - i.y);
  if ((flags & kDoubleSided) != 0u || isFront == ((flags & kMirrored) == 0u)) rasterize(i, j, k, depths, first, last, slopeBias);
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
    Object object = objects[primitive.object];
    for (uint index = primitive.index; id < instanceEnd; id++, index++) {
      vec4 a = clipOf(projection, object, fetchPosition(draw, vertexAt(draw, index, 0u), false));
      vec4 b = clipOf(projection, object, fetchPosition(draw, vertexAt(draw, index, 1u), false));
      vec4 c = clipOf(projection, object, fetchPosition(draw, vertexAt(draw, index, 2u), false));
#if IDS
      currentId = id;
#endif
      uint corners = cornersOf(draw.flags);
      if (corners < 3u || drawTriangle(a, b, c, draw.flags)) leaveToHardware(id, corners);
    }
  }
}
