// The depth pyramid has three levels, with the farthest depth of each 4, 16 and 64 pixels square. They lie in one
// texture: the first on top, and the others side by side below it. `blocks` counts the squares of 64.
ivec2 pyramidCorner(int level, ivec2 blocks) {
  return ivec2(level == 2 ? blocks.x * 4 : 0, level == 0 ? 0 : blocks.y * 16);
}
