// Keeps the static casters that the spare viewport drew, as an entry of the cache.
layout(local_size_x = 16, local_size_y = 16) in;

layout(push_constant) uniform Constants {
  uint start;
  uint size;
};

uniform texture2D spare;
buffer Cache { float cache[]; };

void main() {
  uvec2 texel = gl_GlobalInvocationID.xy;
  if (texel.x < size && texel.y < size) cache[start + texel.y * size + texel.x] = texelFetch(spare, ivec2(texel), 0).r;
}
