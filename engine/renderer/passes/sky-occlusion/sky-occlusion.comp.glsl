// Ambient occlusion in world space, from shadow maps of 16 directions of the sky: Pharr and Green, "Ambient Occlusion",
// GPU Gems, 2004. It keeps the sky's light out of a room and from under a tree, whatever is on screen. At a quarter of
// the picture's size, it gives the share of the sky that the surface sees, and that the eye does.
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/sampling.glsl>
#include "sky-maps.glsl"

readonly buffer Admitted { float leastOpen; };
layout(push_constant) uniform Constants {
  vec3 centre;
  float reach;
  float texelMetres;
};

// In texels. From this far out, a surface hides none of the four texels about the point.
const float kNormalOffset = 1.5;

vec4 shadeTexel(ivec2 texel) {
  ivec2 pixel = texel * 4;
  float depth = loadDepth(pixel);
  vec3 position = viewToWorld(viewPointAt(pixel, depth)), normal = loadGloss(pixel).xyz;
  float fade = depth == 0.0 ? 1.0 : smoothstep(0.8, 1.0, distance(position, centre) / reach);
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
  return vec4(mix(vec2(sum.x / sum.y, atEye), vec2(1.0), max(fade, leastOpen)), 0.0, 0.0);
}
