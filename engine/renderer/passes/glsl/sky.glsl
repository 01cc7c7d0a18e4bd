// The procedural sky, in nits: a gradient with clouds lit from below or the physical sky, the sun or the moon, and stars.
#include "atmosphere.glsl"
#include "sampling.glsl"

// Value noise that has drifted at `velocity`, below 1 cell a second, since time 0. Whole seconds are multiplied in fixed
// point, since after days a float is too coarse for one frame's motion.
float smoothNoise(vec2 point, vec2 velocity) {
  ivec2 rate = ivec2(round(velocity * 32768.0));
  int seconds = int(view.time);
  ivec2 lately = rate * (seconds & 32767);
  point += (vec2(lately & 32767) + vec2(rate) * (fract(view.time) + view.timeRemainder)) / 32768.0;
  uvec2 cell = uvec2(ivec2(floor(point)) + rate * (seconds >> 15) + (lately >> 15));
  vec2 within = smoothstep(0.0, 1.0, fract(point));
  vec2 low = vec2(randomsOf(uvec3(cell, 0u)).x, randomsOf(uvec3(cell + uvec2(1u, 0u), 0u)).x);
  vec2 high = vec2(randomsOf(uvec3(cell + uvec2(0u, 1u), 0u)).x, randomsOf(uvec3(cell + 1u, 0u)).x);
  vec2 across = mix(low, high, within.y);
  return mix(across.x, across.y, within.x);
}

// Fractal value noise (fBm), with a mean of about 0.5.
float billows(vec2 point, vec2 velocity, int octaves) {
  const mat2 kNextOctave = mat2(1.7, 1.2, -1.2, 1.7);
  float sum = 0.5, weight = 0.5;
  for (int octave = 0; octave < octaves; octave++) {
    sum += weight * (smoothNoise(point, velocity) - 0.5);
    point = kNextOctave * point + 7.3;
    velocity = kNextOctave * velocity;
    weight *= 0.56;
  }
  return sum;
}

// The clouds' premultiplied radiance, with their opacity in alpha.
vec4 cloudsAlong(vec3 direction, int octaves) {
  if (view.clouds <= 0.0 || direction.y <= 0.0) return vec4(0.0);
  vec2 point = direction.xz / (direction.y + 0.16) * 1.5;
  float thickness = billows(point, vec2(0.012, 0.004), octaves) - mix(0.75, 0.2, view.clouds);
  float cover = smoothstep(0.0, 0.22, thickness) * smoothstep(0.0, 0.14, direction.y);
  vec3 underside = view.skyHorizon * mix(0.95, 0.3, sqrt(direction.y)) * (1.15 - 1.5 * clamp(thickness, 0.0, 0.4));
  float towardsSun = 0.004 / (1.012 - dot(direction, view.sunDirection));
  vec3 lining = view.sunIlluminance * towardsSun * exp(-7.0 * max(thickness, 0.0));
  return vec4(underside + lining, 1.0) * cover;
}

vec3 cloudySkyAlong(vec3 direction) {
  vec4 clouds = cloudsAlong(direction, 2);
  return skyAlong(direction) * (1.0 - clouds.a) + clouds.rgb;
}

vec3 starsAlong(vec3 direction, float pixelAngle) {
  const float kCells = 70.0;
  vec3 cell = floor(direction * kCells);
  vec4 star = randomsOf(uvec3(ivec3(cell)));
  float offCentre = length(normalize(cell + 0.25 + 0.5 * star.xyz) - direction) / min(pixelAngle, 0.1 / kCells);
  vec3 color = mix(vec3(0.7, 0.8, 1.0), vec3(1.0, 0.85, 0.7), star.x);
  return color * (view.stars * pow(star.w, 24.0) * exp(-offCentre * offCentre) * smoothstep(0.08, 0.5, direction.y));
}

// The disc is drawn far dimmer than it is, to suit a street's exposure. Lighting uses its true illuminance.
vec3 discAlong(vec3 direction, float pixelAngle) {
  if (view.sunDisc <= 0.0) return vec3(0.0);
  float offCentre = length(direction - view.sunDirection) / view.sunDisc;
  vec3 halo = view.sunIlluminance * (0.5 / (1.0 + offCentre * offCentre));
  if (offCentre > 2.0) return halo;
  float seas = smoothstep(0.38, 0.6, billows((direction * basisBehind(view.sunDirection)).xy / view.sunDisc * 1.7, vec2(0.0), 3));
  float inside = clamp((1.0 - offCentre) * view.sunDisc / pixelAngle + 0.5, 0.0, 1.0);
  return halo + view.sunIlluminance * (inside * mix(5.0, 12.0, seas));
}

// The angle that one pixel spans. It is almost 0 for an orthographic camera, whose rays are parallel.
float skyPixelAngle() {
  return max(pixelMetresAt(1.0) * view.perspective, 1e-6);
}

// The physical sun, darker at its limb. A disc smaller than a pixel is spread over one.
vec3 daySunAlong(vec3 direction, float pixelAngle) {
  // After exposure. The true value overflows half floats, which would lose its colour.
  const float kBrightest = 8000.0;
  float radius = max(view.sunDisc, pixelAngle), offCentre = length(direction - view.daySun) / radius;
  float inside = clamp((1.0 - offCentre) * radius / pixelAngle + 0.5, 0.0, 1.0);
  if (view.sunDisc <= 0.0 || inside == 0.0) return vec3(0.0);
  vec3 radiance = view.daySunlight * (view.environmentIntensity / (kPi * radius * radius));
  float limb = 0.5 + 0.75 * sqrt(max(1.0 - offCentre * offCentre, 0.0));
  return radiance * (inside * limb / max(radiance.r * view.exposure / kBrightest, 1.0));
}

// Fog has the clear sky's colour, so it hides only the ground, the sun and the stars, as if they were at the far plane.
vec3 daylightAlong(vec3 direction, float pixelAngle) {
  vec3 sky = clearSkyAlong(direction) * view.environmentIntensity;
  vec3 beyond = direction.y > 0.0 ? sky + daySunAlong(direction, pixelAngle) + starsAlong(direction, pixelAngle)
                                  : groundThroughHaze(groundRadiance(), direction) * view.environmentIntensity;
  return mix(sky, beyond, transmittance(view.eye.y, view.eye.y + direction.y * view.far, view.far));
}

vec3 fullSkyAlong(vec3 direction) {
  float pixelAngle = skyPixelAngle();
  if (view.daylight != 0.0) return daylightAlong(direction, pixelAngle);
  vec4 clouds = cloudsAlong(direction, 6);
  vec3 beyond = starsAlong(direction, pixelAngle) + discAlong(direction, pixelAngle);
  return (skyAlong(direction) + beyond * (1.0 - clouds.a)) * (1.0 - clouds.a) + clouds.rgb;
}
