// Volumetric single scattering with equi-angular sampling: Kulla and Fajardo, "Importance Sampling Techniques for Path
// Tracing in Participating Media", 2012. Each light is integrated along each view ray. There is no froxel grid and no
// history buffer, so beams are sharp at any distance and moving lights leave no trails.
#include <frameplan/atmosphere.glsl>
#include <frameplan/clusters.glsl>
#include <frameplan/g-buffer.glsl>
#include <frameplan/spot-shadow.glsl>
#include "../clusters/beam.glsl"

// A ray down a street passes hundreds of lights, and the whole pass would wait for it. So each texel has four threads.
const uint kShares = 4u;
layout(local_size_x = 8, local_size_y = 8, local_size_z = kShares) in;
layout(rgba16f) uniform writeonly image2D result;

layout(push_constant) uniform Constants {
  float strength;
  uint samples;
};

// The Henyey-Greenstein phase function, for droplets that scatter forwards.
float phaseFunction(float cosine) {
  const float kForward = 0.45;
  float root = inversesqrt(1.0 + kForward * kForward - 2.0 * kForward * cosine);
  return (1.0 - kForward * kForward) / (4.0 * kPi) * root * root * root;
}

// Samples are uniform in angle as seen from the light, which cancels the inverse-square falloff.
vec3 scatteredFrom(uint index, Light light, vec3 eye, vec3 ray, vec2 span, float noise) {
  float closest = dot(light.position - eye, ray);
  vec3 toClosest = eye + ray * closest - light.position;
  // Clamp the ray's distance from the light to at least a texel, or distant lights would flicker.
  float miss = max(length(toClosest), max(bulbRadiusOf(light), 2.0 * pixelMetresAt(closest)));
  vec2 angles = atan((span - closest) / miss);
  float stride = (angles.y - angles.x) / float(samples), first = angles.x + stride * noise;
  vec2 turn = vec2(cos(stride), sin(stride)), heading = vec2(cos(first), sin(first));

  // The shadow map's clip space is affine in the distance along the ray.
  float shadow = shadowStrengthOf(index, light);
  vec4 clip = vec4(0.0), clipRate = vec4(0.0);
  if (shadow > 0.0) {
    clip = spotClipOf(light, light.position + toClosest);
    clipRate = spotClipOf(light, light.position + toClosest + ray) - clip;
  }

  float sum = 0.0;
  for (uint taken = 0u; taken < samples; taken++) {
    float along = miss * heading.y / max(heading.x, 1e-6);
    float distanceSquared = dot(toClosest, toClosest) + along * along;
    float axial = dot(toClosest, light.direction) + along * dot(ray, light.direction);
    float share = falloffOf(light, distanceSquared, axial) * distanceSquared;
    if (shadow > 0.0 && share > 0.0) share *= mix(1.0, spotShadowTap(index, clip + clipRate * along, vec2(0.0)), shadow);
    sum += share * phaseFunction(-heading.y);
    heading = vec2(heading.x * turn.x - heading.y * turn.y, heading.x * turn.y + heading.y * turn.x);
  }
  float middle = clamp(closest, span.x, span.y);
  float height = eye.y + ray.y * middle;
  return light.intensity * (sum * fogDensityAt(height) * transmittance(eye.y, height, middle) * stride / miss);
}

vec3 scatteredAlong(uint index, vec3 eye, vec3 ray, float reach, float noise) {
  Light light = lights[index];
  vec4 sphere = boundsOf(light);
  float along = dot(sphere.xyz - eye, ray);
  vec3 aside = sphere.xyz - eye - ray * along;
  float halfChord = sqrt(max(sphere.w * sphere.w - dot(aside, aside), 0.0));
  vec2 span = clamp(along + vec2(-halfChord, halfChord), 0.0, reach);
  vec3 radiance = vec3(0.0);
  if (span.y > span.x) radiance = scatteredFrom(index, light, eye, ray, span, noise);
  return radiance;
}

// A tile's mask has the lights at any depth, and most of those are behind a wall. So a workgroup first narrows each
// block to the lights before its farthest pixel. Its 16 pixels square lie in at most four tiles.
const float kGroupPixels = 16.0;
shared uint farthest;
shared uint nearLights[kBlockWords];
shared vec3 shares[kShares][64];

// Each thread has an eighth of a word of the block.
void narrowBlock(uint block, Beam beam, vec2 corner) {
  uint word = gl_LocalInvocationIndex / 8u, bits = 0u;
  for (int at = 0; at < 4; at++)
    bits |= lightMasks[startOfTileMask(corner + 0.5 + vec2(at & 1, at >> 1) * (kGroupPixels - 2.0)) + block * kBlockWords + 1u + word];
  bits &= 0x01010101u << gl_LocalInvocationIndex % 8u;
  while (bits != 0u) {
    uint bit = takeLowestBit(bits);
    vec4 sphere = boundsOf(lights[block * kBlockLights + word * 32u + bit]);
    vec3 centre = worldToView(sphere.xyz);
    if (-centre.z - sphere.w < uintBitsToFloat(farthest) && touchesBeam(beam, centre, sphere.w)) {
      atomicOr(nearLights[0], 1u << word);
      atomicOr(nearLights[1u + word], 1u << bit);
    }
  }
}

void main() {
  const float kLargestHalf = 65000.0;
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy), pixel = min(texel, imageSize(result) - 1) * 2;
  vec3 point = viewPointAt(pixel, loadDepth(pixel));
  vec3 sight = sightTo(point);
  vec3 eye = viewToWorld(point - sight), ray = mat3(view.viewToWorld) * normalize(sight);
  float noise = evenNoiseAt(texel).x;
  vec2 corner = vec2(gl_WorkGroupID.xy) * kGroupPixels;
  Beam beam = beamThrough(corner, vec2(kGroupPixels - 1.0));

  if (gl_LocalInvocationIndex == 0u) farthest = 0u;
  barrier();
  atomicMax(farthest, floatBitsToUint(max(-point.z, 0.0)));

  uint share = gl_LocalInvocationID.z, place = gl_LocalInvocationIndex % 64u;
  vec3 radiance = vec3(0.0);
  for (uint block = 0u; block < uint(view.lightBlocks); block++) {
    if (gl_LocalInvocationIndex < kBlockWords) nearLights[gl_LocalInvocationIndex] = 0u;
    barrier();
    narrowBlock(block, beam, corner);
    barrier();
    for (uint words = nearLights[0]; words != 0u;) {
      uint word = takeLowestBit(words);
      for (uint bits = nearLights[1u + word] & 0x11111111u << share; bits != 0u;)
        radiance += scatteredAlong(block * kBlockLights + word * 32u + takeLowestBit(bits), eye, ray, length(sight), noise);
    }
    barrier();
  }
  shares[share][place] = radiance;
  barrier();
  for (uint other = 1u; other < kShares; other++) radiance += shares[other][place];
  radiance = clamp(radiance * (strength * view.exposure), 0.0, kLargestHalf);
  if (share == 0u && all(lessThan(texel, imageSize(result)))) imageStore(result, texel, vec4(radiance, 0.0));
}
