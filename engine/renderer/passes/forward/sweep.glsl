// What the fragment shaders of both sweeps share.
#include "../draws/fragment.glsl"
#include "layers.glsl"

// Or else fragments behind opaque surfaces would reach the layers.
layout(early_fragment_tests) in;
layout(r32ui) uniform uimage2DArray layers;

FLAT(9) vec2 numberAndOrder;

float fragmentDepth() {
  return clamp(gl_FragCoord.z, 1e-30, 1.0);
}

float loadPlaneDepth(int plane) {
  return uintBitsToFloat(imageLoad(layers, ivec3(gl_FragCoord.xy, plane)).x);
}

bool isAdditive() {
  return materials[uint(materialIndex)].additive != 0.0;
}

// With fog, surfaces fade into the backdrop before the far plane culls them.
float opacityOf(Surface surface) {
  float farFade = view.fogDensity > 0.0 ? smoothstep(0.8 * view.far, view.far, -worldToView(worldPosition).z) : 0.0;
  // Interpolation and filtering can leave an alpha of 1 a little short.
  return (BLENDED == 0 || surface.opacity > 0.9999 ? 1.0 : surface.opacity) * (1.0 - farFade);
}
