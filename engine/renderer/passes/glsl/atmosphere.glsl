// The sky gradient, exponential height fog that takes the sky's colour, and aerial perspective. Radiance is in nits.
#include "daylight.glsl"
#include "view.glsl"

vec3 skyAlong(vec3 direction) {
  return mix(view.skyZenith, view.skyHorizon, exp(-5.0 * max(direction.y, 0.0)));
}

// The cosine-weighted mean of skyAlong about a normal: a parabola fitted to the exact values for up, level and down.
vec3 skyAround(vec3 normal) {
  return mix(view.skyHorizon, view.skyZenith, 0.3788 + (0.4616 + 0.0828 * normal.y) * normal.y);
}

// Fog density is greatest, and constant, below world y = 0. Heights, like all positions, are relative to `view.origin`.
float aboveGround(float height) {
  return max(view.origin.y + height, 0.0);
}

float fogDensityAt(float height) {
  return view.fogDensity * exp(-aboveGround(height) * view.fogFalloff);
}

// The fog's transmittance along a segment `span` metres long between two heights.
float transmittance(float fromHeight, float toHeight, float span) {
  float climb = abs(aboveGround(toHeight) - aboveGround(fromHeight)) * view.fogFalloff;
  float thinning = climb > 1e-2 ? (1.0 - exp(-climb)) / climb : 1.0 - 0.5 * climb;
  return exp(-fogDensityAt(min(fromHeight, toHeight)) * thinning * span);
}

// The transmittance of clear air along a segment `span` metres long between two heights. Sea level is y = 0.
vec3 airTransmittance(float fromHeight, float toHeight, float span) {
  const vec2 kFalloffs = 1e-3 / vec2(kRayleighHeight, kMieHeight);
  vec2 climb = max(abs(aboveGround(toHeight) - aboveGround(fromHeight)) * kFalloffs, 1e-3);
  vec2 density = exp(-aboveGround(min(fromHeight, toHeight)) * kFalloffs) * (1.0 - exp(-climb)) / climb;
  return exp(-extinctionOf(vec3(density, 0.0)) * (1e-3 * span));
}

// Applies aerial perspective and fog to a surface's radiance. `sight` is the vector from the eye to the surface.
vec3 throughFog(vec3 radiance, vec3 position, vec3 sight) {
  vec3 direction = normalize(sight);
  float eyeHeight = position.y - sight.y, span = length(sight), clear = transmittance(eyeHeight, position.y, span);
  if (view.daylight == 0.0) return mix(skyAlong(direction), radiance, clear);
  vec3 hazy = mix(hazeAlong(direction) * view.environmentIntensity, radiance, airTransmittance(eyeHeight, position.y, span));
  return clear < 1.0 ? mix(clearSkyAlong(direction) * view.environmentIntensity, hazy, clear) : hazy;
}
