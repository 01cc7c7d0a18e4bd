#include <frameplan/spot-shadow.glsl>

layout(push_constant) uniform Constants {
  uint pose;
  uint lightIndex;
};

vec4 project(vec3 position) {
  return spotClipOf(lights[lightIndex], position);
}
