// The table that draw-table.ts writes: the draws, and then their instances. Every primitive of every instance has an
// id, which counts through the draws in order.
#ifndef DRAWS_ACCESS
#define DRAWS_ACCESS readonly
#endif
DRAWS_ACCESS buffer Draws { uint draws[]; };

const uint kDrawWords = 12u;
const uint kFirstId = 0u, kFirstInstance = 1u, kSphere = 8u;

struct Draw {
  uint firstId;
  // The instances of the draws before it.
  uint firstInstance;
  // Where its instances are in the table.
  uint instancesAt;
  // Of each instance.
  uint primitives;
  uint firstIndex;
  uint firstWord;
  uint pose;
  // The bits of draw-features.ts, and above them the index of its material variant, or of its shadow map's viewport.
  uint flags;
};

const uint kLines = 8u, kPoints = 16u, kDoubleSided = 128u, kMirrored = 256u, kExtended = 1024u, kSprite = 4096u, kDisplaced = 8192u;
const uint kMasked = 32u, kBlended = 64u, kTransmissive = 2048u;
const uint kVariantShift = 14u;

// An instance is an object's index, and above it the phase of occlusion culling that draws it.
const uint kPhaseShift = 30u, kObjectMask = (1u << kPhaseShift) - 1u;
const uint kEarly = 0u, kLate = 1u, kHidden = 2u;

Draw loadDraw(uint index) {
  uint at = index * kDrawWords;
  return Draw(draws[at], draws[at + 1u], draws[at + 2u], draws[at + 3u], draws[at + 4u], draws[at + 5u], draws[at + 6u], draws[at + 7u]);
}

// The last draw from `first` to before `end` whose `field` is at most `value`.
uint findDraw(uint first, uint end, uint field, uint value) {
  while (end - first > 1u) {
    uint middle = (first + end) / 2u;
    bool isPast = draws[middle * kDrawWords + field] > value;
    first = isPast ? first : middle;
    end = isPast ? middle : end;
  }
  return first;
}

struct Primitive {
  uint object;
  uint phase;
  // Within its mesh.
  uint index;
};

// The word of one of a draw's instances. A shader may take it from elsewhere.
#ifndef INSTANCE_OF
#define INSTANCE_OF(draw, instance) draws[draw.instancesAt + instance]
#endif

Primitive primitiveOf(Draw draw, uint id) {
  uint instance = (id - draw.firstId) / draw.primitives;
  uint word = INSTANCE_OF(draw, instance);
  return Primitive(word & kObjectMask, word >> kPhaseShift, id - draw.firstId - instance * draw.primitives);
}

uint cornersOf(uint flags) {
  return (flags & kPoints) != 0u ? 1u : (flags & kLines) != 0u ? 2u : 3u;
}
