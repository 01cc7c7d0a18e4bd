// Deferred shading.
buffer LightsSeen { uint lightsSeen[]; };

// Reading the bit first avoids nearly every atomic.
void markSeen(uint light) {
  uint bit = 1u << (light % 32u);
  if ((lightsSeen[light / 32u] & bit) == 0u) atomicOr(lightsSeen[light / 32u], bit);
}
#define ON_LIGHT markSeen

vec3 received = vec3(0.0);
#define ON_ILLUMINANCE(lux) received += lux

#include "contact-shadow.glsl"
#define CONTACT_VISIBILITY contactVisibility

#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/shading.glsl>
#include <frameplan/upsample.glsl>

uniform texture2D occlusion;
// What each surface would give off if it were matte. Bounced light needs that, since a highlight is only for the eye.
layout(r11f_g11f_b10f) uniform writeonly image2D matte;
layout(push_constant) uniform Constants {
  uint hasOcclusion;
  uint hasMatte;
};

// In whites. A bulb that is far brighter would bounce as blotches, and usually stands beside a light.
const float kBrightestMatte = 32.0;

vec4 shadeTexel(ivec2 pixel) {
  float depth = loadDepth(pixel);
  if (depth == 0.0) return vec4(0.0);
  Surface surface = loadSurface(pixel);
  vec2 open = hasOcclusion != 0u ? upsample(occlusion, pixel).rg : vec2(1.0);
  float ambientOcclusion = open.r;
  surface.occlusion *= open.g;
  vec3 radiance = shade(surface, viewToWorld(viewPointAt(pixel, depth)), pixel, ambientOcclusion);
  if (hasMatte != 0u) {
    vec3 light = (surface.unlit ? radiance : surface.emissive + surface.baseColor * received / kPi) * view.exposure;
    imageStore(matte, pixel, vec4(light * min(kBrightestMatte / max(max(light.r, light.g), max(light.b, 1e-9)), 1.0), 0.0));
  }
  return vec4(radiance * view.exposure, ambientOcclusion * surface.occlusion);
}
