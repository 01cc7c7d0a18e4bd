#include <frameplan/g-buffer.glsl>
#include "../draws/shade-material.glsl"

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 shading;
layout(location = 2) out vec4 emissive;
// Object motion only, in pixels. Camera motion is reconstructed from depth.
layout(location = 3) out vec4 motion;
layout(location = 4) out vec4 pick;

vec2 previousPixelOf(vec3 position) {
  return previousPixelAt(vec4(worldToView(position), 1.0));
}

void main() {
  Surface surface = shadeMaterial();
  albedo = vec4(surface.baseColor, surface.occlusion);
  shading = vec4(encodeNormal(surface.normal), surface.unlit ? kUnlitGloss : clamp(vec2(surface.roughness, surface.metallic), 0.0, 1.0));
  emissive = vec4(clamp(surface.emissive * view.exposure, 0.0, 60000.0), 0.0);
  pick = vec4(objectNumber, gl_FragCoord.z, 0.0, 1.0);
  motion = vec4(0.0);
  if (worldMotion != vec3(0.0)) motion.xy = previousPixelOf(worldPosition + worldMotion) - previousPixelOf(worldPosition);
}
