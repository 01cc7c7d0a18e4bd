// Fills `opticalDepth` of scattering.glsl.
#include <frameplan/image-pass.glsl>
#include "scattering.glsl"

vec4 shadeTexel(ivec2 texel) {
  const int kSteps = 40;
  vec2 shares = vec2(texel) / vec2(imageSize(result) - 1);
  float height = kAirDepth * shares.y * shares.y;
  float sine = mix(horizonSineAt(height), 1.0, shares.x * shares.x);
  float span = spanToSpace(height, sine);
  vec3 air = vec3(0.0);
  for (int index = 0; index < kSteps; index++) {
    Stride stride = strideOf(height, sine, span, index, kSteps);
    air += airAt(stride.height) * stride.span;
  }
  return vec4(extinctionOf(air), 1.0);
}
