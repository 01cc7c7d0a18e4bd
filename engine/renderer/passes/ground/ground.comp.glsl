// Lays the ground's shadow over the background, as black of that coverage. So it darkens a colour or an environment, and
// is the alpha of a transparent background.
#include <frameplan/image-pass.glsl>
#include <frameplan/view.glsl>

uniform texture2D color;
uniform texture2D gBufferDepth;
uniform texture2D shadow;
layout(push_constant) uniform Constants {
  vec3 centre;
  float radius;
  float opacity;
  float edgeFade;
};

vec4 shadeTexel(ivec2 pixel) {
  vec4 own = texelFetch(color, pixel, 0);
  vec3 point = viewPointOf(vec2(pixel) + 0.5, 1.0), sight = mat3(view.viewToWorld) * sightTo(point);
  vec3 start = viewToWorld(point - sightTo(point)) - centre;
  if (texelFetch(gBufferDepth, pixel, 0).r > 0.0 || start.y <= 0.0 || sight.y >= 0.0) return own;
  vec2 place = (start.xz - sight.xz * (start.y / sight.y)) / radius;
  if (length(place) >= 1.0) return own;
  vec2 last = vec2(imageSize(result) - 1), inside = min(vec2(pixel), last - vec2(pixel)) / max(last, 1.0);
  vec2 kept = edgeFade > 0.0 ? smoothstep(0.0, edgeFade, inside) : vec2(1.0);
  return mix(own, vec4(0.0, 0.0, 0.0, 1.0), opacity * kept.x * kept.y * textureLod(sampler2D(shadow, LINEAR_CLAMP), place * 0.5 + 0.5, 0.0).r);
}
