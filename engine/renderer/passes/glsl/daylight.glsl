// Reads the physical sky that passes/daylight computes. Radiance is in units of `view.environmentIntensity` nits.
#include "air.glsl"
#include "sampling.glsl"

// The sky above the horizon. Across is the sine of half the azimuth from the sun, and down the root of the elevation.
uniform texture2D skyView;

// The coordinates that put 0 and 1 at the centres of a table's first and last texels.
vec2 tableUvOf(vec2 shares, ivec2 size) {
  return (shares * vec2(size - 1) + 0.5) / vec2(size);
}

vec3 skyViewAt(float azimuthCosine, float elevation) {
  vec2 shares = sqrt(clamp(vec2(0.5 - 0.5 * azimuthCosine, elevation * (2.0 / kPi)), 0.0, 1.0));
  return textureLod(sampler2D(skyView, LINEAR_CLAMP), tableUvOf(shares, textureSize(skyView, 0)), 0.0).rgb;
}

// The cosine of the azimuth from the sun, times the cosine of the elevation.
float sunwardPartOf(vec3 direction) {
  return dot(direction.xz, view.daySun.xz) / max(length(view.daySun.xz), 1e-6);
}

// The light that the air scatters along a long path near the ground.
vec3 hazeAlong(vec3 direction) {
  return skyViewAt(sunwardPartOf(direction), 0.0);
}

// Below the horizon it is the haze.
vec3 clearSkyAlong(vec3 direction) {
  if (direction.y <= 0.0) return hazeAlong(direction);
  float level = max(length(direction.xz), 1e-6);
  return skyViewAt(sunwardPartOf(direction) / level, atan(direction.y, level));
}

// A Lambertian plain. The sky's light on it is a quadrature of six cosine-weighted directions.
vec3 groundRadiance() {
  vec3 sky = vec3(0.0);
  for (int tap = 0; tap < 6; tap++) sky += skyViewAt(0.866 * float(tap % 3 - 1), tap < 3 ? 0.42 : 1.0) / 6.0;
  return kGroundAlbedo * (sky + view.daySunlight * (max(view.daySun.y, 0.0) / kPi));
}

// The ground is seen as from a mountain, so that it fades into the haze over several degrees.
vec3 groundThroughHaze(vec3 ground, vec3 direction) {
  const float kDepth = 0.05;
  float drop = max(-direction.y, 1e-6);
  return mix(hazeAlong(direction), ground, exp(kDepth - kDepth / drop));
}
