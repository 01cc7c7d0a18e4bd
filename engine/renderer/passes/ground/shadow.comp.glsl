// The share of a floor's light that objects take away, over a square about the ground's centre. Each of 16 maps stands
// for a cone of the sky, and is filtered as in Fernando, "Percentage-Closer Soft Shadows", 2005.
#include <frameplan/color.glsl>
#include <frameplan/environment.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/sampling.glsl>
#include "../sky-occlusion/sky-maps.glsl"

// Glass and blended casters, in the same layout. Without any, these are placeholders of one texel.
uniform texture2D shadowTints;
uniform texture2D tintDepths;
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

ivec2 texelIn(int atlasSize, uint index, vec2 clip) {
  float size = float(atlasSize / int(kColumns));
  return ivec2(vec2(index % kColumns, index / kColumns) * size + clamp((clip * vec2(0.5, -0.5) + 0.5) * size, 0.0, size - 1.0));
}

// The casters' depth, and the share of the light that they take.
vec2 castersAt(uint index, vec2 clip) {
  float solid = texelFetch(skyMaps, texelIn(textureSize(skyMaps, 0).x, index, clip), 0).r;
  int tintsSize = textureSize(shadowTints, 0).x;
  if (solid > 0.0 || tintsSize == 1) return vec2(solid, solid > 0.0);
  ivec2 texel = texelIn(tintsSize, index, clip);
  return vec2(texelFetch(tintDepths, texel, 0).r, luminanceOf(1.0 - exp2(-texelFetch(shadowTints, texel, 0).rgb)));
}

// `spread` is the penumbra's radius for each unit of depth, both in clip space.
float blockedShare(uint index, vec3 clip, float spread, vec2 noise) {
  vec2 gaps = vec2(0.0);
  for (uint tap = 0u; tap < kSearchTaps; tap++) {
    vec2 offset = spiralPoint(tap, kSearchTaps, noise);
    offset *= length(offset) * spread * 0.1;
    vec2 casters = castersAt(index, clip.xy + offset);
    float gap = max(clip.z - casters.x, 0.0);
    if (casters.y > 0.0 && gap * spread >= length(offset)) gaps += vec2(gap, 1.0) * casters.y;
  }
  float penumbra = spread * gaps.x / max(gaps.y, 1e-6), blocked = 0.0;
  for (uint tap = 0u; tap < kFilterTaps; tap++)
    blocked += castersAt(index, clip.xy + spiralPoint(tap, kFilterTaps, noise.yx) * penumbra).y;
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
