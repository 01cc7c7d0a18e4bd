// The sky gradient, and exponential height fog that takes its colour. Radiance is in nits.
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

// Applies fog to a surface's radiance. `sight` is the vector from the eye to the surface.
vec3 throughFog(vec3 radiance, vec3 position, vec3 sight) {
  return mix(skyAlong(normalize(sight)), radiance, transmittance(position.y - sight.y, position.y, length(sight)));
}
