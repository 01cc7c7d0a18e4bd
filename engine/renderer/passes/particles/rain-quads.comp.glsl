// Lights the visible drops and compacts them for one indirect draw. The output index is a prefix sum, so the order is
// deterministic.
#include <frameplan/atmosphere.glsl>
#include <frameplan/clusters.glsl>
#include "quad.glsl"
#include "rain-drops.glsl"

writeonly buffer NewQuads { Quad newQuads[]; };
writeonly buffer DrawArguments { uvec4 drawArguments; };

const float kShutterSeconds = 1.0 / 40.0;

shared uint inEarlierGroups;
shared uint inViewBits[kThreads / 32];

// Approximates refraction: a drop scatters a little of every light, and more of those behind it.
vec3 radianceOf(vec3 position) {
  vec3 point = worldToView(position);
  vec3 ray = normalize(worldSightTo(position));
  vec3 radiance = 0.5 * skyAround(vec3(0.0, 0.0, 1.0));
  LightWalk walk = lightsAt(screenPointOf(point).xy, -point.z);
  while (nextLight(walk)) {
    Light light = lights[walk.light];
    vec3 toLight = light.position - position;
    float behind = max(dot(toLight, ray), 0.0) / max(length(toLight), light.bulbRadius);
    radiance += illuminanceFrom(light, toLight) * (0.04 + 0.16 * behind * behind);
  }
  return radiance;
}

// A drop is stretched by motion blur over the shutter time.
void makeQuad(uint index, uint drop, vec3 position) {
  float size = sizeOf(drop), trueRadius = mix(0.0015, 0.004, size * size), radius = visibleRadius(trueRadius, position);
  float opacity = 0.35 * (1.0 - smoothstep(0.7, 1.0, distance(position, view.eye) / reach)) * trueRadius / radius;
  vec3 up = velocityOf(drop, position) * (0.5 * kShutterSeconds), across = cross(up, worldSightTo(position));
  uvec2 color = packCorner(vec4(min(radianceOf(position) * view.exposure, 8.0) * opacity, 0.0));
  // Member by member, since the HLSL compiler refuses the translated store of a struct that holds an array.
  newQuads[index].centre = position - up;
  newQuads[index].softness = 0.0;
  newQuads[index].right = across * (radius / max(length(across), 1e-9));
  newQuads[index].style = 0u;
  newQuads[index].up = up;
  newQuads[index].frame = 0.0;
  for (int corner = 0; corner < 4; corner++) newQuads[index].colors[corner] = color;
}

void main() {
  uint thread = gl_LocalInvocationIndex;
  if (thread == 0u) inEarlierGroups = 0u;
  if (thread < kThreads / 32u) inViewBits[thread] = 0u;
  barrier();

  vec4 drop = drops[gl_GlobalInvocationID.x];
  if (drop.w > 0.0) atomicOr(inViewBits[thread / 32u], 1u << (thread % 32u));
  for (uint group = thread; group < gl_WorkGroupID.x; group += kThreads) atomicAdd(inEarlierGroups, groupCounts[group]);
  barrier();

  uint place = inEarlierGroups + uint(bitCount(inViewBits[thread / 32u] & ((1u << (thread % 32u)) - 1u)));
  for (uint word = 0u; word < thread / 32u; word++) place += uint(bitCount(inViewBits[word]));
  if (drop.w > 0.0) makeQuad(place, gl_GlobalInvocationID.x, drop.xyz);
  if (gl_GlobalInvocationID.x == groups * kThreads - 1u) drawArguments = uvec4(6u * (place + uint(drop.w)), 1u, 0u, 0u);
}
