// The typical light of the surfaces on screen that the sky does not reach. It stands in for the walls of a room that are
// out of view. The mean is geometric, so that one lit window does not brighten a dark wood.
#include <frameplan/g-buffer.glsl>

const uint kSide = 16u, kThreads = kSide * kSide, kGrid = 3u * kSide;
layout(local_size_x = kSide, local_size_y = kSide) in;
uniform texture2D lit;
uniform texture2D nearSources;
layout(rgba16f) uniform writeonly image2D result;

// In whites. Anything darker counts as this.
const float kDarkest = 0.004;

shared vec4 sums[kThreads];

void main() {
  uint thread = gl_LocalInvocationIndex;
  vec4 sum = vec4(0.0);
  for (uint y = gl_LocalInvocationID.y; y < kGrid; y += kSide) {
    for (uint x = gl_LocalInvocationID.x; x < kGrid; x += kSide) {
      ivec2 pixel = ivec2((vec2(x, y) + 0.5) * view.size / float(kGrid));
      vec4 light = texelFetch(nearSources, pixel / 4, 0);
      float covered = loadDepth(pixel) > 0.0 ? pow(max(1.0 - texelFetch(lit, pixel, 0).a, 0.0), 8.0) : 0.0;
      sum += vec4(log2(light.rgb / max(light.a, 1e-4) + kDarkest), 1.0) * covered;
    }
  }
  sums[thread] = sum;
  for (uint step = kThreads / 2u; step > 0u; step /= 2u) {
    barrier();
    if (thread < step) sums[thread] += sums[thread + step];
  }
  if (thread == 0u) imageStore(result, ivec2(0), vec4(max(exp2(sums[0].rgb / max(sums[0].a, 1e-6)) - kDarkest, 0.0) * min(sums[0].a, 1.0), 0.0));
}
