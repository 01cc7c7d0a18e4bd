// Bloom: the weighted mean of the mip chain that downsample.comp.glsl builds.
#include <frameplan/image-pass.glsl>

uniform texture2D chain;
layout(push_constant) uniform Constants { int mips; };

// Each mip's weight relative to the previous mip. The weights are normalized, so bloom adds no energy.
const float kSpread = 0.85;

// A cubic B-spline in four bilinear taps, which hides the texels of a coarse mip: Sigg and Hadwiger, "Fast Third-Order
// Texture Filtering", 2005.
vec4 smoothLevel(vec2 uv, int mip) {
  vec2 size = vec2(max(textureSize(chain, 0) >> mip, 1));
  vec2 centre = floor(uv * size - 0.5) + 0.5;
  vec2 t = uv * size - centre, rest = 1.0 - t;
  vec2 highWeight = (1.0 + t * (3.0 + t * (3.0 - 2.0 * t))) / 6.0;
  vec2 low = (centre - rest * rest * rest / (6.0 * (1.0 - highWeight))) / size;
  vec2 high = (centre + 1.0 + t * t * t / (6.0 * highWeight)) / size;
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < 4; tap++) {
    vec2 side = vec2(tap & 1, tap >> 1);
    vec2 weight = mix(1.0 - highWeight, highWeight, side);
    sum += textureLod(sampler2D(chain, LINEAR_CLAMP), mix(low, high, side), float(mip)) * (weight.x * weight.y);
  }
  return sum;
}

vec4 shadeTexel(ivec2 texel) {
  vec2 uv = (vec2(texel) + 0.5) / vec2(imageSize(result));
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int mip = 0; mip < mips; mip++) {
    float weight = pow(kSpread, float(mip));
    sum += smoothLevel(uv, mip) * weight;
    total += weight;
  }
  return sum / total;
}
