#include "view.glsl"

uniform texture2DArray shadowMap;
uniform SunShadow {
  mat4 matrices[4];
  // The distance along the camera's axis at which each cascade ends.
  vec4 ends;
  // Each cascade's texel size, in metres.
  vec4 texels;
  float cascades;
} sunShadow;

// Cascaded shadow maps (Dimitrov, "Cascaded Shadow Maps", 2007) with 3 x 3 percentage-closer filtering (Reeves et al.,
// "Rendering Antialiased Shadows with Depth Maps", 1987). Returns 1 in light and 0 in shadow. `noise` dithers between
// cascades, and the last cascade fades out unless it reaches the far plane.
float sunVisibility(vec3 position, vec3 normal, float distance, float noise) {
  const float kBlend = 0.12;
  int count = int(sunShadow.cascades);
  float fade = smoothstep(sunShadow.ends.w < view.far ? 1.0 - kBlend : 0.999, 1.0, distance / sunShadow.ends.w);
  if (count == 0 || fade >= 1.0) return 1.0;
  int cascade = min(int(dot(step(sunShadow.ends, vec4(distance * (1.0 + kBlend * noise))), vec4(1.0))), count - 1);

  vec3 clip = (sunShadow.matrices[cascade] * vec4(position + normal * (2.0 * sunShadow.texels[cascade]), 1.0)).xyz;
  vec2 uv = clip.xy * vec2(0.5, -0.5) + 0.5;
  vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0).xy);
  float lit = 0.0;
  for (int tap = 0; tap < 9; tap++) {
    vec2 offset = vec2(tap % 3 - 1, tap / 3 - 1);
    vec4 place = vec4(uv + offset * texel, cascade, clip.z + 2.0 / 65535.0);
    float weight = (2.0 - abs(offset.x)) * (2.0 - abs(offset.y)) / 16.0;
    lit += weight * textureGrad(sampler2DArrayShadow(shadowMap, shadowSampler), place, vec2(0.0), vec2(0.0));
  }
  return mix(lit, 1.0, fade);
}
