// The light from all round, in nits: a prefiltered equirectangular map, or else the sky.
#include "sky.glsl"

uniform texture2D environmentMap;

// Each mip holds a GGX lobe this many times as wide as the one before, and the last is Lambert's.
const float kLobeGrowth = 3.2;

vec3 mapAlong(vec3 direction, float mip) {
  vec2 level = vec2(direction.x, -direction.z) * mat2(view.environmentTurn, -view.environmentTurn.y, view.environmentTurn.x);
  vec2 uv = vec2(0.5 + atan(level.x, level.y + 1e-12) / (2.0 * kPi), acos(clamp(direction.y, -1.0, 1.0)) / kPi);
  // The sampler must not wrap from pole to pole. What lies past a pole is the same row, half a turn away.
  float halfRow = 0.5 / float(textureSize(environmentMap, 0).y >> int(ceil(mip)));
  float pastPole = 0.5 - 0.5 * min(uv.y, 1.0 - uv.y) / halfRow;
  uv.y = clamp(uv.y, halfRow, 1.0 - halfRow);
  vec3 light = textureLod(sampler2D(environmentMap, LINEAR_REPEAT), uv, mip).rgb;
  if (pastPole > 0.0) light = mix(light, textureLod(sampler2D(environmentMap, LINEAR_REPEAT), uv + vec2(0.5, 0.0), mip).rgb, pastPole);
  return light * view.environmentIntensity;
}

// The mean about a normal, weighted by the cosine.
vec3 environmentAround(vec3 normal) {
  return view.environmentMips > 0.0 ? mapAlong(normal, view.environmentMips - 1.0) : skyAround(normal);
}

// The mean over a surface's specular lobe, which leans towards the normal as it widens.
vec3 environmentReflected(vec3 normal, vec3 toEye, float roughness) {
  float alpha = roughness * roughness;
  vec3 direction = normalize(mix(reflect(-toEye, normal), normal, alpha * alpha));
  if (view.environmentMips == 0.0) return mix(cloudySkyAlong(direction), skyAround(direction), roughness);
  return mapAlong(direction, max(view.environmentMips - 1.0 + log(max(alpha, 1e-4)) / log(kLobeGrowth), 0.0));
}

// What shows where nothing is drawn.
vec3 backdropAlong(vec3 direction) {
  if (view.backdrop != kMapBackdrop) return fullSkyAlong(direction);
  float texelsAPixel = skyPixelAngle() * float(textureSize(environmentMap, 0).y) / kPi;
  return mapAlong(direction, clamp(log2(texelsAPixel), 0.0, max(view.environmentMips - 5.0, 0.0)));
}
