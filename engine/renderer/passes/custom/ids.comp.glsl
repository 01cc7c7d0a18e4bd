layout(local_size_x = 8, local_size_y = 8) in;
uniform texture2D pickMap;
layout(r32ui) uniform writeonly uimage2D ids;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(pixel, imageSize(ids)))) imageStore(ids, pixel, uvec4(texelFetch(pickMap, pixel, 0).x));
}
