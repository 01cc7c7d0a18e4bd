layout(local_size_x = 1) in;
layout(std430) readonly buffer Counter { uint count; } counter;
layout(rgba8) uniform writeonly image2D picture;

void main() { imageStore(picture, ivec2(0), vec4(float(counter.count) / 255.0)); }
