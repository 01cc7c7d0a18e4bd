// The entry point for addImagePass. The shader that includes this file defines `shadeTexel`.
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) uniform writeonly image2D result;

vec4 shadeTexel(ivec2 texel);

void main() {
  const float kLargestHalf = 65000.0;
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(texel, imageSize(result)))) imageStore(result, texel, clamp(shadeTexel(texel), 0.0, kLargestHalf));
}
