// A material variant is dispatched over a list of the tiles of 16 x 16 pixels that show it. Variants share the lists,
// by their index modulo kTileLists. `tiles` holds each list's length, and then the lists, interleaved. Also in
// record-materials.ts.
const uint kTileLists = 24u;
// The width of a dispatch, in tiles.
const uint kTilesPerRow = 32768u;

// On the background, in the textures of ids and of draws.
const uint kNoId = 0xffffffffu;

uint tileSlot(uint list, uint position) {
  return (position + 1u) * kTileLists + list;
}
