// Blended objects are not in the G-buffer, so they come to the pick map by themselves, in the order that they blend.
#include "../draws/shade-material.glsl"

layout(location = 0) out vec4 pick;

void main() {
  shadeMaterial();
  pick = vec4(objectNumber, gl_FragCoord.z, 0.0, 1.0);
}
