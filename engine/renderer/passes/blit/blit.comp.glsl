// Copies a texture to an offset in another. CONVERT changes the colour encoding.
#include <frameplan/color.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
uniform texture2D source;
layout(FORMAT) uniform writeonly image2D result;
layout(push_constant) uniform Constants { ivec2 corner; };

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, textureSize(source, 0)))) return;
  vec4 texel = texelFetch(source, pixel, 0);
  imageStore(result, corner + pixel, vec4(CONVERT(texel.rgb), texel.a));
}
