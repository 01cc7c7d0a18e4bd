// Reads the layers that the sweeps stored for one pixel.
#include "layers.glsl"

uniform utexture2DArray layers;

const float kLargestHalf = 65000.0;

// Each layer's words, and then its slot.
uvec4 sorted[kMaxLayers];

uint loadPlane(ivec2 pixel, int plane) {
  return texelFetch(layers, ivec3(pixel, plane), 0).x;
}

// Every bit counts, so the slots that the fragments happened to take do not.
bool isNearer(uvec4 one, uvec4 other) {
  return one.x != other.x ? one.x > other.x : one.y != other.y ? one.y > other.y : one.z > other.z;
}

bool liesOn(Layer one, Layer other) {
  return one.order > other.order && abs(one.depth - other.depth) <= max(one.tolerance, other.tolerance);
}

// Two insertion sorts from near to far: by depth, and then by order among coplanar layers. Returns their count.
int sortLayers(ivec2 pixel) {
  int count = min(int(loadPlane(pixel, kCountPlane)), capacityOf(textureSize(layers, 0).z));
  [[dont_unroll]] for (int next = 0; next < count; next++) {
    uvec4 words = uvec4(next);
    [[unroll]] for (int word = 0; word < kLayerPlanes; word++) words[word] = texelFetch(layers, wordOfLayer(pixel, next, word), 0).x;
    int at = next;
    [[dont_unroll]] for (; at > 0 && isNearer(words, sorted[max(at - 1, 0)]); at--) sorted[at] = sorted[at - 1];
    sorted[at] = words;
  }
  [[dont_unroll]] for (int next = 1; next < count; next++) {
    uvec4 words = sorted[next];
    int at = next;
    [[dont_unroll]] for (; at > 0 && liesOn(unpackLayer(words.xyz), unpackLayer(sorted[max(at - 1, 0)].xyz)); at--) sorted[at] = sorted[at - 1];
    sorted[at] = words;
  }
  return count;
}
