// Both rasterizers, and the passes that interpolate, place a vertex with this arithmetic. The rasterizers round it
// to the same one of 256 steps a pixel, so the hardware covers what the compute rasterizer leaves.
#include <frameplan/scene.glsl>

// Floats hold every step up to here.
const float kMaxSubpixels = 4194304.0;

// It takes a placed vertex. Written out, since `precise` does not reach into a dot product or a matrix product.
vec4 clipOf(mat4 projection, Object object, vec3 position) {
  mat4x3 toWorld = transpose(mat3x4(object.rows[0], object.rows[1], object.rows[2]));
#if DISPLACED
  precise vec3 world = position + toWorld[3];
#else
  precise vec3 world = toWorld[0] * position.x + toWorld[1] * position.y + toWorld[2] * position.z + toWorld[3];
#endif
  precise vec4 clip = projection[0] * world.x + projection[1] * world.y + projection[2] * world.z + projection[3];
  return clip;
}

// From the middle of the viewport, with y down.
vec2 stepsOf(vec4 clip, vec2 size) {
  precise vec2 steps = clip.xy / clip.w * (vec2(128.0, -128.0) * size);
  return steps;
}

vec2 subpixelsOf(vec4 clip, vec2 size) {
  return floor(stepsOf(clip, size) + 0.5);
}

bool isOnGrid(vec4 clip, vec2 subpixels) {
  return clip.w > 0.0 && max(abs(subpixels.x), abs(subpixels.y)) < kMaxSubpixels;
}

// Moves a vertex that lies almost halfway between two steps, so that the hardware's arithmetic rounds it the same way.
// It moves by a few units in the last place. A whole snap of a far corner would tilt a triangle that is then clipped.
vec4 withoutTies(vec4 clip, vec2 size) {
  vec2 steps = stepsOf(clip, size), subpixels = subpixelsOf(clip, size);
  vec2 room = max(0.5 - (abs(steps) + 128.0 * size) * exp2(-21.0), 0.0);
  precise vec2 moved = clamp(steps, subpixels - room, subpixels + room) / (vec2(128.0, -128.0) * size) * clip.w;
  bvec2 isTie = greaterThan(abs(steps - subpixels), room);
  return vec4(isOnGrid(clip, subpixels) ? mix(clip.xy, moved, isTie) : clip.xy, clip.zw);
}
