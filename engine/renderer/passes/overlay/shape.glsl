// overlay-drawing.ts fills it. Lengths are in pixels.
struct Shape {
  // The top left and bottom right corners, or a line's ends.
  vec4 points;
  // Linear, with opacity.
  vec4 color;
  // The depths of a line's ends. For an image, its indices in bindlessTextures and in samplers.
  vec2 depths;
  // 0 unless it is a line.
  float lineWidth;
  // Where a glyph's bytes start in `coverage`, or one of the kinds below.
  int firstByte;
};

const int kFilled = -1, kPremultipliedImage = -2, kStraightImage = -3;

readonly buffer Shapes { Shape shapes[]; };
layout(push_constant) uniform Constants { vec2 pictureSize; };
