// The first sweep of layers.glsl. It also sums how the layers move, for anti-aliasing.
#include "sweep.glsl"

VARYING(12) vec3 toPrevious;
// The opaque surfaces' own motion, and their depth.
uniform texture2D motion;
uniform texture2D pickMap;
// Motion against what is opaque, in pixels, and its square. Both are multiplied by alpha, and blend as colours do.
layout(location = 0) out vec4 drift;

// Keeps its square within a half float.
const float kLongestDrift = 128.0;

// Each plane keeps the greater depth, and hands the lesser on to the next.
void insertDepth(ivec2 pixel, uint depth) {
  int capacity = capacityOf(imageSize(layers).z);
  uint carried = depth;
  for (int rank = 0; rank <= kMaxLayers; rank++) {
    if (rank <= capacity && carried != 0u)
      carried = min(carried, imageAtomicMax(layers, ivec3(pixel, planeOfDepth(rank, capacity)), carried));
  }
}

vec2 driftAt(ivec2 pixel, float depth) {
  vec2 own = previousPixelAt(vec4(viewPointAt(pixel, depth) + toPrevious * mat3(view.viewToWorld), 1.0));
  vec2 behind = previousPixelAt(vec4(viewPointAt(pixel, texelFetch(pickMap, pixel, 0).y), 1.0)) + texelFetch(motion, pixel, 0).xy;
  return clamp(own - behind, -kLongestDrift, kLongestDrift);
}

// About as much of a pixel follows glass as follows what is behind it.
const float kCoverage = TRANSMISSIVE != 0 ? 0.5 : 1.0;

void main() {
  float opacity = opacityOf(shadeFragment()) * kCoverage, alpha = isAdditive() ? 0.0 : opacity, depth = fragmentDepth();
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  if (alpha == 1.0) imageAtomicMax(layers, ivec3(pixel, kSolidPlane), floatBitsToUint(depth));
  // The plane only grows, so a stale value costs only time.
  if (depth > loadPlaneDepth(kTailPlane)) insertDepth(pixel, floatBitsToUint(depth));

  vec2 moved = driftAt(pixel, depth);
  drift = vec4(moved * alpha, dot(moved, moved) * opacity, alpha);
}
