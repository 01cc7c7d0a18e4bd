// Evaluates a material in a fragment shader.
#define IS_FRAGMENT
#define VARYING(at) layout(location = at) in
#define FLAT(at) layout(location = at) flat in
#if MASKED
#define ALPHA_TEST
#endif
#include "shade-material.glsl"

// Call it before any fragment is discarded.
Footprint fragmentFootprint() {
#if DETAILED
  vec3 offset = offsetAndHand.xyz;
#else
  vec3 offset = vec3(0.0);
#endif
  return Footprint(surfaceUvs, dFdx(surfaceUvs), dFdy(surfaceUvs), dFdx(offset), dFdy(offset));
}

// Discards the fragment if it fails the alpha test.
Surface shadeFragment() {
  Surface surface = shadeMaterial(fragmentFootprint());
#if MASKED
  if (surface.opacity < materials[uint(materialIndex)].alphaCutoff) discard;
#elif BLENDED
  if (surface.opacity <= 0.0) discard;
#endif
  return surface;
}
