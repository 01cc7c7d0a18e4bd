// Both rasterizers, and the passes that interpolate, place a vertex with this arithmetic. The hardware is given
// positions that are already on its grid of 256 steps a pixel, so it covers what the compute rasterizer leaves.
#include <frameplan/scene.glsl>

// Floats hold every step up to here.
const float kMaxSubpixels = 4194304.0;

// Written out, since `precise` does not reach into a dot product or a matrix product.
vec4 clipOf(mat4 projection, Object object, vec3 position) {
  mat4x3 toWorld = transpose(mat3x4(object.rows[0], object.rows[1], object.rows[2]));
  precise vec3 world = toWorld[0] * position.x + toWorld[1] * position.y + toWorld[2] * position.z + toWorld[3];
  precise vec4 clip = projection[0] * world.x + projection[1] * world.y + projection[2] * world.z + projection[3];
  return clip;
}

// From the middle of the viewport, with y down.
vec2 subpixelsOf(vec4 clip, vec2 size) {
  precise vec2 steps = clip.xy / clip.w * (vec2(128.0, -128.0) * size);
  return floor(steps + 0.5);
}

bool isOnGrid(vec4 clip, vec2 subpixels) {
  return clip.w > 0.0 && max(abs(subpixels.x), abs(subpixels.y)) < kMaxSubpixels;
}

vec4 snapped(vec4 clip, vec2 size) {
  vec2 subpixels = subpixelsOf(clip, size);
  precise vec2 onGrid = subpixels / (vec2(128.0, -128.0) * size) * clip.w;
  return vec4(isOnGrid(clip, subpixels) ? onGrid : clip.xy, clip.zw);
}
