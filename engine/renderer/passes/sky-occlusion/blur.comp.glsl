// Each direction casts a shadow of its own, and this bilateral filter blends them. It runs twice: widely at a quarter
// of the picture's size, and then narrowly at half, to join the screen-space occlusion.
#include <frameplan/image-pass.glsl>
#include <frameplan/likeness.glsl>
#include <frameplan/sampling.glsl>

uniform texture2D source;
uniform texture2D occlusion;
layout(push_constant) uniform Constants {
  int spacing;
  // In metres.
  float radius;
  uint hasOcclusion;
};

const uint kTaps = 16u;

// The last run gives the screen-space occlusion, the surface's share of the sky, and that of the air before it.
vec4 shadeTexel(ivec2 texel) {
  ivec2 pixel = texel * spacing;
  float depth = loadDepth(pixel);
  if (depth == 0.0) return vec4(1.0);
  Plane plane = planeAt(pixel, depth, 0.15 * radius);
  float texels = clamp(radius / pixelMetresAt(-plane.point.z), 5.0, 0.25 * view.size.y) / 4.0;
  vec2 noise = evenNoiseAt(texel);
  vec3 sum = vec3(0.0);
  for (uint tap = 0u; tap <= kTaps; tap++) {
    vec2 offset = tap == kTaps ? vec2(0.0) : spiralPoint(tap, kTaps, noise) * texels;
    ivec2 other = clamp(ivec2(vec2(pixel) / 4.0 + 0.5 + offset), ivec2(0), textureSize(source, 0) - 1);
    sum += vec3(texelFetch(source, other, 0).rg, 1.0) * likenessOf(plane, other * 4);
  }
  vec2 open = sum.xy / sum.z;
  if (spacing == 4) return vec4(open, 0.0, 0.0);
  return vec4(hasOcclusion != 0u ? texelFetch(occlusion, texel, 0).r : 1.0, open.x, max(open.x, open.y), 0.0);
}
