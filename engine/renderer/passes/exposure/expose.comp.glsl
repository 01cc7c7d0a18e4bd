// Copies the `View` blocks, and puts in them the exposure that the view's last frame adapted to. So every pass is
// pre-exposed, and the CPU never waits for a reading: Lagarde and de Rousiers, "Moving Frostbite to PBR", 2014.
#include "state.glsl"

layout(local_size_x = BLOCK_VECTORS) in;
uniform Jittered { vec4 jittered[BLOCK_VECTORS]; };
uniform Unjittered { vec4 unjittered[BLOCK_VECTORS]; };
layout(push_constant) uniform Constants {
  // After a cut, the exposure is the CPU's guess, which is in the blocks already.
  uint isCut;
  // The frames that a still averages must share one exposure.
  uint isHeld;
};

void main() {
  uint thread = gl_LocalInvocationIndex;
  float exposure = isCut != 0u ? jittered[EXPOSURE_AT / 4][EXPOSURE_AT % 4] : isHeld != 0u ? state.drawn : state.adapted;
  float change = isCut != 0u ? 1.0 : exposure / state.drawn;
  // Every thread has read the state before one writes it.
  memoryBarrierBuffer();
  barrier();
  if (thread == 0u) state.drawn = exposure;

  for (uint part = 0u; part < 4u; part++) {
    uint word = 4u * thread + part;
    vec2 both = vec2(jittered[thread][part], unjittered[thread][part]);
    if (word == EXPOSURE_AT) both = vec2(exposure);
    if (word == CHANGE_AT) both = vec2(change);
    blocks[word] = both.x;
    blocks[word + 4u * BLOCK_VECTORS] = both.y;
  }
}
