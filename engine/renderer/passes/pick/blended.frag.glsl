// Blended objects are not in the G-buffer, so this pass draws them to the pick map, in blending order.
#include "../draws/fragment.glsl"

FLAT(9) float objectNumber;
layout(location = 0) out vec4 pick;

void main() {
  shadeFragment();
  pick = vec4(objectNumber, gl_FragCoord.z, 0.0, 1.0);
}
