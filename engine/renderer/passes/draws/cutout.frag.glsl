// The alpha test for depth-only passes.
#include "shade-material.glsl"

void main() {
  shadeMaterial();
}
