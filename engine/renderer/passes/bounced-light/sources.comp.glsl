// Shrinks the lit picture to a quarter of its size. Sparse samples of a small copy find a neon tube with far less noise.
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>

uniform texture2D source;
layout(push_constant) uniform Constants { uint isPicture; };

// Alpha is the share that is not background, and the colour is multiplied by it.
vec4 shadeTexel(ivec2 texel) {
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < 16; tap++) {
    ivec2 from = min(texel * 4 + ivec2(tap % 4, tap / 4), textureSize(source, 0) - 1);
    vec4 light = texelFetch(source, from, 0);
    if (isPicture == 0u) sum += light;
    else if (loadDepth(from) > 0.0) sum += vec4(light.rgb, 1.0);
  }
  return sum / 16.0;
}
