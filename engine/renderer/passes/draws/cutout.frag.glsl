// For a pass that writes depth alone, where a material has holes.
#include "shade-material.glsl"

void main() {
  shadeMaterial();
}
