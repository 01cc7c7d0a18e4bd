#include "quad.glsl"

readonly buffer Quads { Quad quads[]; };
readonly buffer Order { uvec2 order[]; };
// Its place within the quad, then its linear depth.
layout(location = 0) out vec3 place;
layout(location = 1) out vec4 color;

#if !RAIN
#include "records.glsl"
layout(location = 2) out vec2 uv;
layout(location = 3) flat out vec3 pictureAndSoftness;
#endif

void main() {
  uint index = order[gl_VertexIndex / 6].y;
  // Corners 0, 1, 2 and 2, 1, 3.
  int corner = 0x312210 >> gl_VertexIndex % 6 * 4 & 3;
  vec2 side = placeOfCorner(corner);
  vec3 position = quads[index].centre + quads[index].right * side.x + quads[index].up * side.y;
  place = vec3(side, -worldToView(position).z);
  uvec2 halves = quads[index].colors[corner];
  color = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
  gl_Position = view.viewProjection * vec4(position, 1.0);
  // Anti-aliasing is done, so the jitter comes off again.
  gl_Position.xy += view.jitter * vec2(2.0, -2.0) / view.size * gl_Position.w;
#if !RAIN
  uint style = quads[index].style, frame = uint(quads[index].frame), columns = uint(styles[style].frames.x);
  uv = (vec2(frame % columns, frame / columns) + side * vec2(0.5, -0.5) + 0.5) / styles[style].frames;
  pictureAndSoftness = vec3(styles[style].picture, quads[index].softness);
#endif
}
