// Blended objects are not in the G-buffer, so this pass draws them to the pick map, in blending order.
#include "../draws/shade-material.glsl"

layout(location = 0) out vec4 pick;

void main() {
  shadeMaterial();
  pick = vec4(objectNumber, gl_FragCoord.z, 0.0, 1.0);
}
