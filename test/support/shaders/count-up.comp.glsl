layout(local_size_x = 1) in;
layout(std430) buffer Counter { uint count; } counter;

void main() { atomicAdd(counter.count, 1u); }
