// Adds to the first texel, in place.
layout(local_size_x = 1) in;
layout(r32f) uniform image2D sum;
layout(push_constant) uniform Constants { float amount; };

void main() { imageStore(sum, ivec2(0), imageLoad(sum, ivec2(0)) + amount); }
