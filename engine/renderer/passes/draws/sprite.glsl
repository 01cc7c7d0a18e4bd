// Billboards. A sprite's matrix is replaced as it is read, so every view turns the same objects its own way.
// resources/meshes/sprite.ts makes the mesh.
#include <frameplan/view.glsl>
#include "vertex.glsl"

#if SPRITES
const uint kSettingsVertex = 4u;

// By a bit of draw-features.ts.
bool isSprite(Mesh mesh) {
  return (mesh.features & 4096u) != 0u;
}

// Both sweeps must find the same depths, so every step is `precise`.
Object turnedToView(Mesh mesh, Object object, vec3 centre) {
  if (!isSprite(mesh)) return object;
  precise vec3 right = view.viewToWorld[0].xyz, up = view.viewToWorld[1].xyz, back = view.viewToWorld[2].xyz;
  if (storedAttributes(mesh, kSettingsVertex).rest.normal.y != 0.0) {
    // Towards the eye and not the picture's plane, so that it stands still while the camera only turns.
    precise vec2 toEye = view.perspective != 0.0 ? view.eye.xz - centre.xz : back.xz;
    precise float squared = toEye.x * toEye.x + toEye.y * toEye.y;
    back = squared > 1e-30 ? vec3(toEye.x, 0.0, toEye.y) / sqrt(squared) : vec3(0.0, 0.0, 1.0);
    up = vec3(0.0, 1.0, 0.0);
    right = vec3(back.z, 0.0, -back.x);
  }
  vec2 a = object.rows[0].xy, b = object.rows[1].xy, c = object.rows[2].xy;
  precise vec2 scale = sqrt(a * a + b * b + c * c);
  // Some drivers' sines are only accurate within a turn.
  precise float angle = (fract(object.data.y * 0.15915494 + 0.5) - 0.5) * 6.2831853;
  float cosine = cos(angle), sine = sin(angle);
  // A mirrored object's winding is reversed, so it must stay mirrored.
  precise vec3 x = (right * cosine + up * sine) * (isMirrored(object) ? -scale.x : scale.x);
  precise vec3 y = (up * cosine - right * sine) * scale.y, z = back * max(scale.x, scale.y);
  for (int row = 0; row < 3; row++) object.rows[row].xyz = vec3(x[row], y[row], z[row]);
  return object;
}

// Moves the UVs into the object's frame of the sheet.
Attributes inSheet(Mesh mesh, Object object, Attributes given) {
  if (!isSprite(mesh)) return given;
  vec2 sheet = storedAttributes(mesh, kSettingsVertex).uv;
  // The halves keep a division's rounding away from whole numbers.
  float frame = floor(object.data.x) + 0.5;
  given.uv = (floor(mod(vec2(frame, frame / sheet.x), sheet)) + given.uv) / sheet;
  return given;
}
#else
#define turnedToView(mesh, object, centre) (object)
#define inSheet(mesh, object, given) (given)
#endif

Object loadObject(Mesh mesh, uint index) {
  Object object = objects[index];
  return turnedToView(mesh, object, vec3(object.rows[0].w, object.rows[1].w, object.rows[2].w));
}
