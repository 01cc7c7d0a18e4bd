// `occluders` has the farthest cached depth of each square of this many texels. Also in raster-target.ts.
const uint kBlockTexels = 8u;

// `place` is a column and a row of the compute rasterizer's depth, which has `pitch` words in a row.
uint blockAt(uvec2 place, uint pitch) {
  return place.y / kBlockTexels * (pitch / kBlockTexels) + place.x / kBlockTexels;
}
