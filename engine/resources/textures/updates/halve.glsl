// The mip filter of ../image.ts. The file that includes this one defines loadTexel.
vec4 loadTexel(ivec2 texel);

// The weight of texel `2 * index + tap`. Odd sizes use three taps, to skip none.
float shareOf(int size, int index, int tap) {
  if (size == 1) return tap == 0 ? 1.0 : 0.0;
  if (size % 2 == 0) return tap < 2 ? 0.5 : 0.0;
  return float(tap == 0 ? size / 2 - index : tap == 1 ? size / 2 : index + 1) / float(size);
}

// One texel of the mip after one of that size.
vec4 halve(ivec2 size, ivec2 texel) {
  vec4 sum = vec4(0.0);
  for (int y = 0; y < 3; y++) {
    for (int x = 0; x < 3; x++) {
      float share = shareOf(size.x, texel.x, x) * shareOf(size.y, texel.y, y);
      if (share > 0.0) sum += share * loadTexel(texel * 2 + ivec2(x, y));
    }
  }
  return sum;
}
