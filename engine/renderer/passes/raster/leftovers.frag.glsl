// The alpha test, and with IDS the lowest id at the pixel's final depth.
#if CUTOUT
#include "../draws/fragment.glsl"
#endif
layout(location = 9) flat in vec2 primitiveId;

#if IDS
layout(early_fragment_tests) in;
layout(r32ui) uniform uimage2D ids;
#endif

void main() {
#if CUTOUT
  shadeFragment();
#endif
#if IDS
  imageAtomicMin(ids, ivec2(gl_FragCoord.xy), uint(primitiveId.x) << 16 | uint(primitiveId.y));
#endif
}
