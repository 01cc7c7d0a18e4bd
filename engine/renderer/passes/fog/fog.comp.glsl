// Volumetric single scattering with equi-angular sampling: Kulla and Fajardo, "Importance Sampling Techniques for Path
// Tracing in Participating Media", 2012. Each light is integrated along each view ray. There is no froxel grid and no
// history buffer, so beams are sharp at any distance and moving lights leave no trails.
#include <frameplan/atmosphere.glsl>
#include <frameplan/clusters.glsl>
#include <frameplan/g-buffer.glsl>
#include <frameplan/lamp-shadow.glsl>
#include <frameplan/sun-shadow.glsl>
#include "../clusters/beam.glsl"

// A ray down a street passes hundreds of lights, and the whole pass would wait for it. So each texel has four threads.
#ifndef SHARES
#define SHARES 4u
#endif
const uint kShares = SHARES;
// The lights of a word that are the first thread's.
const uint kFirstShare = 0xffffffffu / ((1u << kShares) - 1u);
layout(local_size_x = 8, local_size_y = 8, local_size_z = kShares) in;
layout(rgba16f) uniform writeonly image2D result;

layout(push_constant) uniform Constants {
  float strength;
  uint samples;
};

// Of the picture's white, before the phase function and the light's cone.
const float kFaint = 0.02;

// The Henyey-Greenstein phase function, for droplets that scatter forwards.
float phaseFunction(float cosine) {
  const float kForward = 0.45;
  float root = inversesqrt(1.0 + kForward * kForward - 2.0 * kForward * cosine);
  return (1.0 - kForward * kForward) / (4.0 * kPi) * root * root * root;
}

// Samples are uniform in angle as seen from the light, which cancels the inverse-square falloff.
vec3 scatteredFrom(Light light, vec3 eye, vec3 ray, vec2 span, float noise) {
  float closest = dot(light.position - eye, ray);
  vec3 toClosest = eye + ray * closest - light.position;
  // Clamp the ray's distance from the light to at least a texel, or distant lights would flicker.
  float miss = max(length(toClosest), max(light.bulbRadius, 2.0 * pixelMetresAt(closest)));
  vec2 angles = atan((span - closest) / miss);
  float middle = clamp(closest, span.x, span.y), height = eye.y + ray.y * middle;
  vec3 weight = light.intensity * (fogDensityAt(height) * transmittance(eye.y, height, middle) / miss);
  // Most lights add little to any one ray, and so does their noise.
  float seen = max(max(weight.r, weight.g), weight.b) * (angles.y - angles.x) * (strength * view.exposure);
  uint count = seen < kFaint ? min(samples, 2u) : samples;
  float stride = (angles.y - angles.x) / float(count), first = angles.x + stride * noise;
  vec2 turn = vec2(cos(stride), sin(stride)), heading = vec2(cos(first), sin(first));

  LampMap map = LampMap(mat3(1.0), vec4(0.0), 0u, 0.0, 0.0);
  if (light.shadow > 0.0) map = shadowMapOf(light);
  vec3 local = toClosest * map.basis, localRay = ray * map.basis;

  float sum = 0.0;
  for (uint taken = 0u; taken < count; taken++) {
    float along = miss * heading.y / max(heading.x, 1e-6);
    float distanceSquared = dot(toClosest, toClosest) + along * along;
    float axial = dot(toClosest, light.direction) + along * dot(ray, light.direction);
    float share = falloffOf(light, distanceSquared, axial) * distanceSquared;
    if (light.shadow > 0.0 && share > 0.0)
      share *= mix(1.0, shadowTap(lampShadowAtlas, lampShadowPoint(map, local + localRay * along), vec2(0.0)), light.shadow);
    sum += share * phaseFunction(-heading.y);
    heading = vec2(heading.x * turn.x - heading.y * turn.y, heading.x * turn.y + heading.y * turn.x);
  }
  return weight * (sum * stride);
}

// Whether the ray enters the light's cone within the span. Its angle to the axis is least at an end, or at one turning point.
bool crossesCone(Light light, vec3 eye, vec3 ray, vec2 span) {
  float closest = dot(light.position - eye, ray);
  vec3 toClosest = eye + ray * closest - light.position;
  float missSquared = dot(toClosest, toClosest), axial = dot(toClosest, light.direction), rate = dot(ray, light.direction);
  vec3 along = vec3(span - closest, clamp(rate * missSquared / max(axial, 1e-12), span.x - closest, span.y - closest));
  vec3 cosines = (axial + along * rate) * inversesqrt(max(missSquared + along * along, 1e-20));
  return max(max(cosines.x, cosines.y), cosines.z) * light.coneScale + light.coneOffset > 0.0;
}

vec3 scatteredAlong(uint index, vec3 eye, vec3 ray, float reach, float noise) {
  Light light = lights[index];
  vec4 sphere = boundsOf(light);
  float along = dot(sphere.xyz - eye, ray);
  vec3 aside = sphere.xyz - eye - ray * along;
  float halfChord = sqrt(max(sphere.w * sphere.w - dot(aside, aside), 0.0));
  vec2 span = clamp(along + vec2(-halfChord, halfChord), 0.0, reach);
  vec3 radiance = vec3(0.0);
  if (span.y > span.x && crossesCone(light, eye, ray, span)) radiance = scatteredFrom(light, eye, ray, span, noise);
  return radiance;
}

// The sunlight that a thread's share of the ray's steps scatters. Each step weighs what the fog takes out along it.
vec3 sunShafts(vec3 eye, vec3 ray, float reach, uint share, float noise) {
  float axial = -(ray * mat3(view.viewToWorld)).z;
  // Past the last cascade, or this deep into the fog, the air counts as lit.
  float marched = sunShadow.cascades == 0.0 ? 0.0 : min(min(reach, sunShadow.reaches.w / axial), 6.0 / max(fogDensityAt(eye.y), 1e-20));
  float sum = 0.0, steps = float(samples * 2u);
  for (float taken = float(share); taken < steps && marched > 0.0; taken += float(kShares)) {
    vec3 along = (taken + vec3(0.0, 1.0, noise)) / steps;
    along *= along * marched;
    vec3 point = eye + ray * along.z;
    float lit = shadowTap(shadowMap, sunShadowPoint(cascadeAt(along.z * axial, 0.0), point), vec2(0.0));
    vec2 heights = eye.y + ray.y * along.xy;
    sum += mix(lit, 1.0, sunShadowFade(along.z * axial)) * (transmittance(eye.y, heights.x, along.x) - transmittance(eye.y, heights.y, along.y));
  }
  if (share == 0u) sum += transmittance(eye.y, eye.y + ray.y * marched, marched) - transmittance(eye.y, eye.y + ray.y * reach, reach);
  return view.sunIlluminance * (sum * phaseFunction(dot(ray, view.sunDirection)));
}

// A tile's mask has the lights at any depth, and most of those are behind a wall. So a workgroup first narrows the
// masks to the lights before its farthest pixel, a word to each thread. Its 16 pixels square lie in at most four tiles.
const float kGroupPixels = 16.0;
const uint kRoundBlocks = 2u * kShares;
shared uint farthest;
shared uint nearWords[kRoundBlocks];
shared uint nearLights[kRoundBlocks * 32u];
shared vec3 shares[kShares][64];

uint narrowWord(uint block, uint word, vec2 corner) {
  uint bits = 0u, near = 0u;
  for (int at = 0; at < 4; at++)
    bits |= lightMasks[startOfTileMask(corner + 0.5 + vec2(at & 1, at >> 1) * (kGroupPixels - 2.0)) + block * kBlockWords + 1u + word];
  Beam beam = beamThrough(corner, vec2(kGroupPixels - 1.0));
  while (bits != 0u) {
    uint bit = takeLowestBit(bits);
    vec4 sphere = boundsOf(lights[block * kBlockLights + word * 32u + bit]);
    vec3 centre = worldToView(sphere.xyz);
    if (-centre.z - sphere.w < uintBitsToFloat(farthest) && touchesBeam(beam, centre, sphere.w)) near |= 1u << bit;
  }
  return near;
}

void main() {
  const float kLargestHalf = 65000.0;
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy), pixel = min(texel, imageSize(result) - 1) * 2;
  vec3 point = viewPointAt(pixel, loadDepth(pixel));
  vec3 sight = sightTo(point);
  vec3 eye = viewToWorld(point - sight), ray = mat3(view.viewToWorld) * normalize(sight);
  float noise = evenNoiseAt(texel).x;
  vec2 corner = vec2(gl_WorkGroupID.xy) * kGroupPixels;

  if (gl_LocalInvocationIndex == 0u) farthest = 0u;
  barrier();
  if (gl_LocalInvocationID.z == 0u) atomicMax(farthest, floatBitsToUint(max(-point.z, 0.0)));

  uint thread = gl_LocalInvocationIndex, share = gl_LocalInvocationID.z, place = thread % 64u, blocks = uint(view.lightBlocks);
  vec3 radiance = vec3(0.0);
  // A background colour appears as it is given.
  if (view.sunIlluminance != vec3(0.0) && (loadDepth(pixel) > 0.0 || view.backdrop != kNoBackdrop))
    radiance = sunShafts(eye, ray, min(length(sight), view.far * length(sight) / -sight.z), share, noise);
  for (uint first = 0u; first < blocks; first += kRoundBlocks) {
    if (thread < kRoundBlocks) nearWords[thread] = 0u;
    barrier();
    uint near = 0u, ownBlock = first + thread / 32u;
    if (ownBlock < blocks && ownBlock * kBlockLights < lightCount) near = narrowWord(ownBlock, thread % 32u, corner);
    nearLights[thread] = near;
    if (near != 0u) atomicOr(nearWords[thread / 32u], 1u << thread % 32u);
    barrier();
    for (uint block = 0u; block < min(blocks - first, kRoundBlocks); block++) {
      for (uint words = nearWords[block]; words != 0u;) {
        uint word = block * 32u + takeLowestBit(words);
        for (uint bits = nearLights[word] & kFirstShare << share; bits != 0u;)
          radiance += scatteredAlong(first * kBlockLights + word * 32u + takeLowestBit(bits), eye, ray, length(sight), noise);
      }
    }
    barrier();
  }
  shares[share][place] = radiance;
  barrier();
  for (uint other = 1u; other < kShares; other++) radiance += shares[other][place];
  radiance = clamp(radiance * (strength * view.exposure), 0.0, kLargestHalf);
  if (share == 0u && all(lessThan(texel, imageSize(result)))) imageStore(result, texel, vec4(radiance, 0.0));
}
