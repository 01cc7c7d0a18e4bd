// The alpha test, and with IDS the lowest id at the pixel's final depth.
#if CUTOUT
#include "../draws/fragment.glsl"
#endif
layout(location = 9) flat in vec3 primitiveId;
#if MASKED && DEPTH_ONLY
layout(location = 12) in vec3 ditherPlace;
#endif

#if IDS
layout(early_fragment_tests) in;
layout(r32ui) uniform uimage2D ids;
#endif

void main() {
#if MASKED && DEPTH_ONLY
  setAlphaNoise(ivec2(floor(ditherPlace.xy / ditherPlace.z)), 0u, primitiveId.z);
#elif MASKED
  setAlphaNoise(ivec2(gl_FragCoord.xy), uint(view.phase), primitiveId.z);
#endif
#if CUTOUT
  shadeFragment();
#endif
#if IDS
  imageAtomicMin(ids, ivec2(gl_FragCoord.xy), uint(primitiveId.x) << 16 | uint(primitiveId.y));
#endif
}
