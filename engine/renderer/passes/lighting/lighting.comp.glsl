// Deferred shading.
buffer LightsSeen { uint lightsSeen[]; };

// Reading the bit first avoids nearly every atomic.
void markSeen(uint light) {
  uint bit = 1u << (light % 32u);
  if ((lightsSeen[light / 32u] & bit) == 0u) atomicOr(lightsSeen[light / 32u], bit);
}
#define ON_LIGHT markSeen

#include "contact-shadow.glsl"
#define CONTACT_VISIBILITY contactVisibility

#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/shading.glsl>
#include <frameplan/upsample.glsl>

uniform texture2D occlusion;
layout(push_constant) uniform Constants { uint hasOcclusion; };

vec4 shadeTexel(ivec2 pixel) {
  float depth = loadDepth(pixel);
  if (depth == 0.0) return vec4(0.0);
  Surface surface = loadSurface(pixel);
  vec2 open = hasOcclusion != 0u ? upsample(occlusion, pixel).rg : vec2(1.0);
  float ambientOcclusion = open.r;
  surface.occlusion *= open.g;
  return vec4(shade(surface, viewToWorld(viewPointAt(pixel, depth)), pixel, ambientOcclusion) * view.exposure, ambientOcclusion * surface.occlusion);
}
