// A data centre GPU has few raster units, and clears a target several times faster in compute.
layout(local_size_x = 16, local_size_y = 16) in;
#if RAIN
layout(r11f_g11f_b10f) uniform writeonly image2D result;
#else
layout(rgba16f) uniform writeonly image2D result;
#endif

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(pixel, imageSize(result)))) imageStore(result, pixel, vec4(0.0));
}
