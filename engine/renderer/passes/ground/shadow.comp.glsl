// The share of a floor's light that objects take away, over a square about the ground's centre. Each of 16 maps stands
// for a cone of the sky, and is filtered as in Fernando, "Percentage-Closer Soft Shadows", 2005.
#include <frameplan/color.glsl>
#include <frameplan/environment.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/sampling.glsl>
#include "../sky-occlusion/sky-maps.glsl"

layout(push_constant) uniform Constants {
  vec3 centre;
  float radius;
  // The first map is then the sun's.
  uint hasSun;
};

// The tangent of a cone's half angle. Neighbours overlap, so that no single shadow shows.
const float kConeSlope = 0.38;
// The solid angle of each direction of sky-views.ts.
const float kConeAngle = 2.0 * kPi * 0.88 / float(kViews);
const uint kSearchTaps = 6u, kFilterTaps = 8u;

// 0 where nothing is drawn.
float casterAt(uint index, vec2 clip) {
  float size = float(textureSize(skyMaps, 0).x / int(kColumns));
  vec2 texel = vec2(index % kColumns, index / kColumns) * size + clamp((clip * vec2(0.5, -0.5) + 0.5) * size, 0.0, size - 1.0);
  return texelFetch(skyMaps, ivec2(texel), 0).r;
}

// `spread` is the penumbra's radius for each unit of depth, both in clip space.
float blockedShare(uint index, vec3 clip, float spread, vec2 noise) {
  vec2 gaps = vec2(0.0);
  for (uint tap = 0u; tap < kSearchTaps; tap++) {
    vec2 offset = spiralPoint(tap, kSearchTaps, noise);
    offset *= length(offset) * spread * 0.1;
    float caster = casterAt(index, clip.xy + offset), gap = max(clip.z - caster, 0.0);
    if (caster > 0.0 && gap * spread >= length(offset)) gaps += vec2(gap, 1.0);
  }
  float penumbra = spread * gaps.x / max(gaps.y, 1.0), blocked = 0.0;
  for (uint tap = 0u; tap < kFilterTaps; tap++)
    blocked += float(casterAt(index, clip.xy + spiralPoint(tap, kFilterTaps, noise.yx) * penumbra) > 0.0);
  return blocked / float(kFilterTaps);
}

vec4 shadeTexel(ivec2 texel) {
  vec2 place = (vec2(texel) + 0.5) / vec2(imageSize(result)) * 2.0 - 1.0;
  if (length(place) > 1.0) return vec4(0.0);
  vec3 position = centre + vec3(place.x, 0.0, place.y) * radius;
  vec2 lux = vec2(0.0);
  for (uint index = 0u; index < kViews; index++) {
    vec3 slope = -vec3(matrices[index][0].z, matrices[index][1].z, matrices[index][2].z), direction = normalize(slope);
    bool isSun = hasSun != 0u && index == 0u;
    vec3 light = isSun ? view.sunIlluminance : environmentReflected(direction, direction, 0.6) * kConeAngle;
    float spread = (isSun ? max(view.sunDisc, 0.02) : kConeSlope) / (length(slope) * radius);
    vec3 clip = (matrices[index] * vec4(position, 1.0)).xyz;
    lux += vec2(blockedShare(index, clip, spread, randomsOf(uvec3(texel, index)).xy), 1.0) * (luminanceOf(light) * direction.y);
  }
  return vec4(lux.x / max(lux.y, 1e-30) * (1.0 - smoothstep(0.5, 1.0, length(place))));
}
