// A particle's key is a depth key and its index. No two are equal, so the order depends on no thread's timing.

// Also in record-particles.ts.
const uint kThreads = 256;
// Those that are not drawn come last.
const uint kHiddenKey = 0u;

// Positive floats sort as their bits do.
uint depthKeyOf(float distance) {
  return floatBitsToUint(distance);
}

bool comesBefore(uvec2 one, uvec2 other) {
  return one.x != other.x ? one.x > other.x : one.y < other.y;
}
