#include <frameplan/view.glsl>

layout(push_constant) uniform Constants { uint pose; };

vec4 project(vec3 position) {
  return view.viewProjection * vec4(position, 1.0);
}
