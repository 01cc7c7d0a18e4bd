layout(local_size_x = 8, local_size_y = 8) in;
uniform texture2D under;
// It has premultiplied alpha. `under` and `picture` have straight alpha.
uniform texture2D layer;
layout(rgba8) uniform writeonly image2D picture;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(picture)))) return;
  vec4 below = texelFetch(under, pixel, 0), above = texelFetch(layer, pixel, 0);
  vec4 merged = above + vec4(below.rgb, 1.0) * (below.a * (1.0 - above.a));
  imageStore(picture, pixel, above.a > 0.0 ? vec4(merged.rgb / merged.a, merged.a) : below);
}
