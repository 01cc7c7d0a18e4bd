// Screen-space ambient occlusion (SSAO) at half resolution. It is a variant of Alchemy AO: McGuire et al., "The Alchemy
// Screen-Space Ambient Obscurance Algorithm", 2011.
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/sampling.glsl>

layout(push_constant) uniform Constants {
  float radius;
  uint samples;
};

// Angle bias: the sine of the least elevation that occludes. It keeps normal-mapped bumps from darkening a plane.
const float kBias = 0.12;

vec4 shadeTexel(ivec2 texel) {
  ivec2 pixel = texel * 2;
  float depth = loadDepth(pixel);
  if (depth == 0.0) return vec4(1.0);
  vec3 point = viewPointAt(pixel, depth);
  vec3 normal = loadGloss(pixel).xyz * mat3(view.viewToWorld);

  // Clamp the radius in screen space. Far away this enlarges it, so that large shapes such as buildings occlude.
  float pixelMetres = pixelMetresAt(-point.z);
  float pixels = clamp(radius / pixelMetres, 0.015 * view.size.y, 0.12 * view.size.y);
  float reach = pixels * pixelMetres;
  vec2 noise = evenNoiseAt(texel);
  float hidden = 0.0;
  for (uint index = 0u; index < samples; index++) {
    vec2 offset = spiralPoint(index, samples, noise);
    ivec2 other = clampToPicture(pixel + ivec2(round(offset * length(offset) * pixels)));
    vec3 toOther = (viewPointAt(other, loadDepth(other)) - point) / reach;
    float apart = length(toOther);
    hidden += max(dot(toOther, normal) / (apart + 0.02) - kBias, 0.0) * (1.0 - smoothstep(0.8, 2.0, apart));
  }
  float ambientOcclusion = clamp(1.0 - 2.2 * hidden / float(samples), 0.0, 1.0);
  // Green and blue are for the sky's occlusion.
  return vec4(ambientOcclusion, 1.0, 1.0, 0.0);
}
