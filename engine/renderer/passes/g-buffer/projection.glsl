#include <frameplan/view.glsl>

layout(push_constant) uniform Constants {
  uint pose;
  // The row counts of the previous frame's object and pose buffers.
  uint previousCapacity;
  uint previousPoseRows;
};

vec4 project(vec3 position) {
  return view.viewProjection * vec4(position, 1.0);
}
