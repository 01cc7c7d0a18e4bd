// Starts the compute rasterizer's depth for a shadow map: each viewport from its layer of the cache, or empty.
layout(local_size_x = 16, local_size_y = 16) in;

layout(push_constant) uniform Constants {
  // A byte for each viewport: its layer, or 255.
  uvec4 restored;
  uint size;
  uint columns;
  uint pitch;
  uint layerWords;
};

uniform texture2DArray cache;
buffer RasterDepth { float rasterDepth[]; };

void main() {
  uvec2 texel = gl_GlobalInvocationID.xy;
  uint viewport = gl_GlobalInvocationID.z, tile = viewport % (columns * columns);
  if (texel.x >= size || texel.y >= size) return;
  uint layer = viewport < 16u ? restored[viewport / 4u % 4u] >> viewport % 4u * 8u & 255u : 255u;
  uvec2 place = uvec2(tile % columns, tile / columns) * size + texel;
  float depth = layer == 255u ? 0.0 : texelFetch(cache, ivec3(texel, layer), 0).r;
  rasterDepth[viewport / (columns * columns) * layerWords + place.y * pitch + place.x] = depth;
}
