// The sky without its details, and the fog that takes its colour. All in nits.
#include "view.glsl"

vec3 skyAlong(vec3 direction) {
  return mix(view.skyZenith, view.skyHorizon, exp(-5.0 * max(direction.y, 0.0)));
}

// The mean of skyAlong about a normal, weighted by the cosine: a parabola through the exact values up, level and down.
vec3 skyAround(vec3 normal) {
  return mix(view.skyHorizon, view.skyZenith, 0.3788 + (0.4616 + 0.0828 * normal.y) * normal.y);
}

// The fog is at its thickest from the scene's y = 0 down. Heights, like all positions, are about `view.origin`.
float aboveGround(float height) {
  return max(view.origin.y + height, 0.0);
}

float fogDensityAt(float height) {
  return view.fogDensity * exp(-aboveGround(height) * view.fogFalloff);
}

// The share of light that crosses the fog between two heights that are `span` metres apart.
float transmittance(float fromHeight, float toHeight, float span) {
  float climb = abs(aboveGround(toHeight) - aboveGround(fromHeight)) * view.fogFalloff;
  float thinning = climb > 1e-2 ? (1.0 - exp(-climb)) / climb : 1.0 - 0.5 * climb;
  return exp(-fogDensityAt(min(fromHeight, toHeight)) * thinning * span);
}

// A surface's light as it reaches the eye. `sight` is the line of sight to it.
vec3 throughFog(vec3 radiance, vec3 position, vec3 sight) {
  return mix(skyAlong(normalize(sight)), radiance, transmittance(position.y - sight.y, position.y, length(sight)));
}
