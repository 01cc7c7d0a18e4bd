// Clustered shading: Olsson et al., "Clustered Deferred and Forward Shading", 2012. Tiles and depth slices are binned
// separately, similar to the z-binning in Drobot, "Improved Culling for Tiled and Clustered Rendering", 2017.
//
// Every depth slice and every screen tile has a mask with one bit per light. A cluster's lights are the AND of its two
// masks, so no list can overflow. Each block of a mask starts with a summary word, with a bit for each of its 32 words.
#include "lights.glsl"
#include "view.glsl"

const uint kSlices = 128;
const uint kBlockLights = 1024;
const uint kBlockWords = 1 + kBlockLights / 32;

readonly buffer LightMasks { uint lightMasks[]; };

uint sliceAt(float distance) {
  float share = log2(max(distance / view.near, 1.0)) / log2(view.far / view.near);
  return min(uint(share * float(kSlices)), kSlices - 1u);
}

// The slices' masks come first, then the tiles' masks in row-major order.
uint startOfMask(uint mask) {
  return mask * uint(view.lightBlocks) * kBlockWords;
}

uint startOfTileMask(vec2 pixel) {
  uvec2 tile = uvec2(clamp(pixel / view.size * view.tiles, vec2(0.0), view.tiles - 1.0));
  return startOfMask(kSlices + tile.y * uint(view.tiles.x) + tile.x);
}

// for (LightWalk walk = lightsAt(pixel, distance); nextLight(walk);) shade(lights[walk.light]);
struct LightWalk {
  uint light;
  uint tile;
  uint slice;
  uint nextBlock;
  uint wordsLeft;
  uint word;
  uint bitsLeft;
};

LightWalk lightsAt(vec2 pixel, float distance) {
  return LightWalk(0u, startOfTileMask(pixel), startOfMask(sliceAt(distance)), 0u, 0u, 0u, 0u);
}

uint inBothMasks(LightWalk walk, uint offset) {
  return lightMasks[walk.tile + offset] & lightMasks[walk.slice + offset];
}

uint takeLowestBit(inout uint bits) {
  uint lowest = uint(findLSB(bits));
  bits &= bits - 1u;
  return lowest;
}

bool nextLight(inout LightWalk walk) {
  uint blocks = (lightCount + kBlockLights - 1u) / kBlockLights;
  while (walk.bitsLeft == 0u && (walk.wordsLeft != 0u || walk.nextBlock < blocks)) {
    if (walk.wordsLeft == 0u) {
      walk.wordsLeft = inBothMasks(walk, walk.nextBlock * kBlockWords);
      walk.nextBlock++;
    } else {
      walk.word = takeLowestBit(walk.wordsLeft);
      walk.bitsLeft = inBothMasks(walk, (walk.nextBlock - 1u) * kBlockWords + 1u + walk.word);
    }
  }
  bool found = walk.bitsLeft != 0u;
  walk.light = (walk.nextBlock - 1u) * kBlockLights + walk.word * 32u + takeLowestBit(walk.bitsLeft);
  return found;
}
