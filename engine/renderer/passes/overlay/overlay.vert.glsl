#include "shape.glsl"

layout(location = 0) flat out float shapeIndex;

// A quad over every pixel that the shape touches.
void main() {
  Shape shape = shapes[gl_VertexIndex / 6];
  // Corners 0, 1, 2 and 1, 2, 3.
  int number = gl_VertexIndex % 3 + gl_VertexIndex % 6 / 3;
  vec2 corner = vec2(number & 1, number >> 1);
  vec2 from = shape.points.xy, to = shape.points.zw;

  vec2 pixel;
  if (shape.lineWidth > 0.0) {
    vec2 along = distance(from, to) > 1e-3 ? normalize(to - from) : vec2(1.0, 0.0);
    vec2 margin = (corner * 2.0 - 1.0) * (shape.lineWidth / 2.0 + 1.0);
    pixel = mix(from, to, corner.x) + along * margin.x + vec2(-along.y, along.x) * margin.y;
  } else {
    pixel = clamp(mix(floor(from), ceil(to), greaterThan(corner, vec2(0.0))), vec2(0.0), pictureSize);
  }
  shapeIndex = float(gl_VertexIndex / 6);
  gl_Position = vec4(pixel / pictureSize * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
}
