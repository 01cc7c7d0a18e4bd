// Ambient occlusion in world space, from shadow maps of 16 directions of the sky: Pharr and Green, "Ambient Occlusion",
// GPU Gems, 2004. It keeps the sky's light out of a room and from under a tree, whatever is on screen. At a quarter of
// the picture's size, it gives the share of the sky that the surface sees, and that the eye does.
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/sampling.glsl>

const uint kColumns = 4u, kViews = kColumns * kColumns;

uniform texture2D skyMaps;
readonly buffer SkyViews { mat4 matrices[]; };
layout(push_constant) uniform Constants {
  float reach;
  float texelMetres;
};

// What light that has bounced many times leaves in a closed room.
const float kLeastOpen = 0.02;
// In texels. From this far out, a surface hides none of the four texels about the point.
const float kNormalOffset = 1.5;

// Any of the four texels may block it. With the usual filter, light would leak in at every corner of a room.
float seesSky(uint index, vec3 position) {
  float size = float(textureSize(skyMaps, 0).x / int(kColumns));
  vec3 clip = (matrices[index] * vec4(position, 1.0)).xyz;
  vec2 texel = vec2(index % kColumns, index / kColumns) * size + clamp((clip.xy * vec2(0.5, -0.5) + 0.5) * size, 1.0, size - 1.0);
  vec4 depths = textureGather(sampler2D(skyMaps, NEAREST_CLAMP), texel / (size * float(kColumns)));
  return step(max(max(depths.x, depths.y), max(depths.z, depths.w)), clip.z);
}

vec4 shadeTexel(ivec2 texel) {
  ivec2 pixel = texel * 4;
  float depth = loadDepth(pixel);
  vec3 position = viewToWorld(viewPointAt(pixel, depth)), normal = loadGloss(pixel).xyz;
  float fade = depth == 0.0 ? 1.0 : smoothstep(0.8, 1.0, distance(position, view.eye) / reach);
  if (fade >= 1.0) return vec4(1.0);

  position += normal * (kNormalOffset * texelMetres);
  vec2 sum = vec2(0.0);
  float atEye = 0.0;
  for (uint index = 0u; index < kViews; index++) {
    vec3 direction = normalize(vec3(matrices[index][0].z, matrices[index][1].z, matrices[index][2].z));
    // The ground has no map, so what faces down goes by the lowest directions of the sky.
    float weight = max(dot(normal, direction), 0.0) + max(-normal.y, 0.0) * max(1.0 - 2.0 * direction.y, 0.0);
    if (weight > 0.0) sum += weight * vec2(seesSky(index, position), 1.0);
    if (view.fogDensity > 0.0) atEye += seesSky(index, view.eye) / float(kViews);
  }
  return vec4(mix(vec2(sum.x / sum.y, atEye), vec2(1.0), max(fade, kLeastOpen)), 0.0, 0.0);
}
