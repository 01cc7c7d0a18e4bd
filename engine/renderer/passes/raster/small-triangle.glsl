// Rasterizes a triangle in one thread, with edge functions in fixed point and the top-left rule: Pineda, "A Parallel
// Algorithm for Polygon Rasterization", 1988. The file that includes this one defines `cover`.

void cover(ivec2 pixel, float depth);

// An edge that is neither a top nor a left one does not own the samples that lie on it.
int biasOf(ivec2 edge) {
  return edge.y < 0 || (edge.y == 0 && edge.x > 0) ? 0 : -1;
}

// The corners are in 256ths of a pixel, and at most 64 pixels apart. `first` and `last` bound the pixels.
void rasterize(ivec2 a, ivec2 b, ivec2 c, vec3 depths, ivec2 first, ivec2 last, float slopeBias) {
  int area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  if (area < 0) {
    ivec2 other = b;
    b = c;
    c = other;
    depths = depths.xzy;
  }
  // Each edge is opposite the corner of the same index.
  ivec2 edgeA = c - b, edgeB = a - c, edgeC = b - a;
  ivec3 biases = ivec3(biasOf(edgeA), biasOf(edgeB), biasOf(edgeC));
  ivec3 alongX = -ivec3(edgeA.y, edgeB.y, edgeC.y), alongY = ivec3(edgeA.x, edgeB.x, edgeC.x);
  ivec2 centre = first * 256 + 128;
  ivec3 rowStart = alongX * (centre.x - ivec3(b.x, c.x, a.x)) + alongY * (centre.y - ivec3(b.y, c.y, a.y));

  precise vec2 rises = (depths.yz - depths.x) / float(max(abs(area), 1));
  precise vec2 slope = 256.0 * (rises.x * vec2(alongX.y, alongY.y) + rises.y * vec2(alongX.z, alongY.z));
  precise float base = depths.x + slopeBias * max(abs(slope.x), abs(slope.y));

  // One loop, so that the threads of a wave wait for the largest box and not for the widest in every row.
  ivec3 weights = rowStart;
  for (ivec2 pixel = first; pixel.y <= last.y && area != 0;) {
    ivec3 inside = weights + biases;
    precise float depth = base + (rises.x * float(weights.y) + rises.y * float(weights.z));
    if ((inside.x | inside.y | inside.z) >= 0) cover(pixel, min(depth, 1.0));
    bool endsRow = pixel.x == last.x;
    pixel = endsRow ? ivec2(first.x, pixel.y + 1) : ivec2(pixel.x + 1, pixel.y);
    rowStart += endsRow ? alongY * 256 : ivec3(0);
    weights = endsRow ? rowStart : weights + alongX * 256;
  }
}
