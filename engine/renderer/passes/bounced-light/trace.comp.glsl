// One diffuse bounce, at half resolution: Therrien et al., "Screen Space Indirect Lighting with Visibility Bitmask",
// 2023. Each texel walks one slice of its hemisphere, both ways to the picture's edge. The result's alpha is the share
// of the hemisphere that surfaces cover, and its colour is their light, times that share.
#include <frameplan/environment.glsl>
#include <frameplan/g-buffer.glsl>
#include <frameplan/image-pass.glsl>

// The lit picture, 4, 16 and 64 times as small.
uniform texture2D nearSources;
uniform texture2D middleSources;
uniform texture2D farSources;
uniform texture2D lit;
uniform texture2D enclosedLight;
layout(push_constant) uniform Constants {
  float strength;
  uint steps;
};

// The most that a sample's surface may run along the line of sight, for each metre across the picture.
const float kSteepest = 6.0;
// The sine of the least elevation that counts. It keeps a bumpy plane from lighting itself.
const float kBias = 0.06;

// A half of a slice. Its angles start at the direction to the eye, and `normal` is projected into it.
struct HalfSlice {
  vec3 toEye;
  vec3 aside;
  // Along `toEye` and `aside`.
  vec2 normal;
};

// The cosine-weighted measure of the directions up to `direction`, which is a cosine and a sine: Jimenez et al.,
// "Practical Real-Time Strategies for Accurate Indirect Occlusion", 2016.
float measureTo(vec2 direction, vec2 normal) {
  return 0.5 * (direction.y * direction.y * normal.x + (atan(direction.y, direction.x) - direction.x * direction.y) * normal.y);
}

// The sectors below the direction of `offset`. Each of the 32 has the same measure.
uint sectorsBelow(HalfSlice slice, vec3 offset, float whole, float noise) {
  vec2 direction = normalize(vec2(dot(offset, slice.toEye), max(dot(offset, slice.aside), 1e-12)));
  uint above = uint(clamp(measureTo(direction, slice.normal) / whole * 32.0 + noise, 0.0, 32.0));
  return dot(direction, slice.normal) <= 0.0 || above >= 32u ? 0u : 0xffffffffu << above;
}

vec4 sampleSources(texture2D sources, vec2 pixel, float spacing) {
  return textureLod(sampler2D(sources, LINEAR_CLAMP), pixel / (spacing * vec2(textureSize(sources, 0))), 0.0);
}

// A sample that is `apart` pixels away stands for an area about a fifth of that across.
vec3 lightAt(vec2 pixel, float apart) {
  vec4 light;
  if (apart < 48.0) light = sampleSources(nearSources, pixel, 4.0);
  else if (apart < 256.0) light = sampleSources(middleSources, pixel, 16.0);
  else light = sampleSources(farSources, pixel, 64.0);
  return light.rgb / max(light.a, 1e-4);
}

vec4 walk(ivec2 pixel, vec3 point, vec3 normal, HalfSlice slice, vec3 ambient, vec2 noise) {
  float whole = measureTo(normalize(vec2(-slice.normal.y, slice.normal.x)), slice.normal);
  vec2 start = vec2(pixel) + 0.5;
  vec2 heading = normalize((slice.aside.xy + point.xy * (view.perspective * slice.aside.z / -point.z)) * vec2(1.0, -1.0));
  vec2 toEdge = abs(step(0.0, heading) * view.size - start) / max(abs(heading), 1e-4);
  float reach = min(toEdge.x, toEdge.y);
  vec3 across = vec3(heading.x, -heading.y, 0.0);
  vec4 sum = vec4(0.0);
  uint covered = 0u;
  for (uint taken = 0u; taken < steps; taken++) {
    float share = (float(taken) + noise.x) / float(steps);
    ivec2 other = clampToPicture(ivec2(start + heading * (2.0 + reach * share * share)));
    float depth = loadDepth(other);
    vec3 offset = viewPointAt(other, depth) - point;
    if (depth == 0.0 || dot(offset, normal) <= kBias * length(offset)) continue;
    // The sample stands for its tangent plane, from the start of its step to the end. So a wall has no gaps, and a small
    // thing in the foreground covers little.
    vec3 facing = loadGloss(other).xyz * mat3(view.viewToWorld), sight = normalize(sightTo(point + offset));
    vec3 tangent = across - sight * clamp(dot(facing, across) / min(dot(facing, sight), -1e-3), -kSteepest, kSteepest);
    vec2 ends = (float(taken) + vec2(0.0, 1.0)) / float(steps);
    ends = (ends * ends - share * share) * (reach * pixelMetresAt(-point.z - offset.z));
    uint sectors = sectorsBelow(slice, offset + tangent * ends.x, whole, noise.y) ^ sectorsBelow(slice, offset + tangent * ends.y, whole, noise.y);
    sectors &= ~covered;
    if (sectors == 0u) continue;
    covered |= sectors;
    vec3 light = lightAt(vec2(other) + 0.5, reach * share * share);
    // The side that faces the point is hidden, so it is taken to be no brighter than the environment.
    if (dot(facing, offset) > 0.0) light = min(light, ambient);
    sum += vec4(light * strength, 1.0) * float(bitCount(sectors));
  }
  return sum * (whole / 32.0);
}

vec4 shadeTexel(ivec2 texel) {
  ivec2 pixel = texel * 2;
  float depth = loadDepth(pixel);
  if (depth == 0.0 || isUnlit(pixel)) return vec4(0.0);
  vec3 point = viewPointAt(pixel, depth), toEye = -normalize(sightTo(point));
  vec3 worldNormal = loadGloss(pixel).xyz, normal = worldNormal * mat3(view.viewToWorld);
  vec3 ambient = environmentAround(worldNormal) * view.exposure;

  // Every block of 4 x 4 texels has 16 evenly spread slices and starts, which blur.comp.glsl averages.
  uint place = uint(texel.y % 4 * 4 + texel.x % 4);
  vec4 turn = fract(randomsOf(uvec3(texel / 4, 0u)) + evenNoiseAt(ivec2(0)).xyyx);
  float angle = (float(place * 7u % 16u) + turn.x) * (kPi / 16.0);
  vec2 noise = fract(vec2(float(place * 7u % 16u * 5u), float(place)) / 16.0 + turn.yz);
  vec3 aside = basisBehind(toEye) * vec3(cos(angle), sin(angle), 0.0);
  vec2 projected = vec2(max(dot(normal, toEye), 0.02), dot(normal, aside));
  vec4 found = walk(pixel, point, normal, HalfSlice(toEye, aside, projected), ambient, noise) +
               walk(pixel, point, normal, HalfSlice(toEye, -aside, projected * vec2(1.0, -1.0)), ambient, fract(noise + 0.5));
  // What hides the sky but is not on screen.
  float hidden = max(1.0 - texelFetch(lit, pixel, 0).a, 0.0);
  return found + vec4(texelFetch(enclosedLight, ivec2(0), 0).rgb * (strength * pow(hidden, 4.0) * max(hidden - found.a, 0.0)), 0.0);
}
