// One mip of an image of alpha-images.ts: the first from the texture, and each other from the one before.
#include "../updates/halve.glsl"

// Also in draws/alpha-test.glsl.
const float kHardMargin = 4.5 / 255.0;

layout(push_constant) uniform Constants { uint isFirst; };
uniform texture2D source;
layout(location = 0) out vec4 result;

vec4 loadTexel(ivec2 texel) {
  vec4 value = texelFetch(source, texel, 0);
  if (isFirst == 0u) return value;
#if SHARES
  return vec4(value.a < kHardMargin ? 1.0 : 0.0, value.a > 1.0 - kHardMargin ? 1.0 : 0.0, 0.0, 0.0);
#else
  return vec4(value.rgb * value.a, value.a);
#endif
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  if (SHARES == 0 && isFirst != 0u) result = loadTexel(texel);
  else result = halve(textureSize(source, 0), texel);
}
