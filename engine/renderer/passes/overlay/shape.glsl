// overlay-pass.ts fills it. Lengths are in pixels.
struct Shape {
  // The top left and bottom right corners, or a line's ends.
  vec4 points;
  // Linear, with opacity.
  vec4 color;
  // Of a line's ends.
  vec2 depths;
  // 0 unless it is a line.
  float lineWidth;
  // Where a glyph's bytes start in `coverage`, or negative.
  int firstByte;
};

readonly buffer Shapes { Shape shapes[]; };
layout(push_constant) uniform Constants { vec2 pictureSize; };
