layout(local_size_x = 8, local_size_y = 8) in;
uniform texture2D source;
layout(FORMAT) uniform writeonly image2D result;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(pixel, imageSize(result)))) imageStore(result, pixel, texelFetch(source, pixel, 0));
}
