#include <frameplan/color.glsl>
#include "shape.glsl"

readonly buffer Coverage { uint coverage[]; };
uniform texture2D gBufferDepth;
layout(location = 0) flat in float shapeIndex;
layout(location = 0) out vec4 result;

// Tests against the farthest neighbouring depth, so that a line on a surface is visible at any slope.
bool isHidden(vec2 point, float depth) {
  float farthest = 1.0;
  for (int corner = 0; corner < 4; corner++) {
    vec2 beside = point + vec2(corner & 1, corner >> 1) * 3.0 - 1.5;
    farthest = min(farthest, texelFetch(gBufferDepth, ivec2(clamp(beside, vec2(0.0), pictureSize - 1.0)), 0).r);
  }
  return depth * 1.00001 < farthest;
}

float coverageByLine(Shape shape, vec2 pixel) {
  vec2 from = shape.points.xy, along = shape.points.zw - from;
  float share = clamp(dot(pixel - from, along) / max(dot(along, along), 1e-6), 0.0, 1.0);
  vec2 nearest = from + along * share;
  // Depth is linear in screen space.
  if (isHidden(nearest, mix(shape.depths.x, shape.depths.y, share))) return 0.0;
  return clamp(shape.lineWidth / 2.0 + 0.5 - distance(pixel, nearest), 0.0, 1.0);
}

float coverageByGlyph(Shape shape, vec2 pixel) {
  ivec2 texel = ivec2(pixel - shape.points.xy);
  uint at = uint(shape.firstByte + texel.y * int(shape.points.z - shape.points.x) + texel.x);
  return float((coverage[at >> 2] >> ((at & 3u) * 8u)) & 255u) / 255.0;
}

float coverageByRectangle(Shape shape, vec2 pixel) {
  vec2 overlap = min(pixel + 0.5, shape.points.zw) - max(pixel - 0.5, shape.points.xy);
  return overlap.x * overlap.y;
}

// A render target has straight alpha and no mips. So this premultiplies each texel, and weighs it by how much of it a
// box of the pixel's size covers. A box of one texel is bilinear filtering.
vec4 boxFiltered(uint slot, vec2 uv, vec2 size) {
  const float kWidestBox = 8.0;
  vec2 texels = vec2(textureSize(bindlessTextures[nonuniformEXT(slot)], 0).xy), box = clamp(texels / size, 1.0, kWidestBox);
  vec2 low = uv * texels - 0.5 * box, high = low + box;
  vec4 sum = vec4(0.0);
  for (float y = floor(low.y); y < high.y; y++) {
    for (float x = floor(low.x); x < high.x; x++) {
      vec2 at = vec2(x, y), overlap = min(at + 1.0, high) - max(at, low);
      vec4 texel = clamp(texelFetch(bindlessTextures[nonuniformEXT(slot)], ivec3(clamp(at, vec2(0.0), texels - 1.0), 0), 0), 0.0, 1.0);
      sum += vec4(texel.rgb, 1.0) * (texel.a * overlap.x * overlap.y);
    }
  }
  return sum / (box.x * box.y);
}

// Filtered with premultiplied alpha, so that clear texels add no colour. The result has straight alpha.
vec4 texelOfImage(Shape shape, vec2 pixel) {
  uint slot = uint(shape.depths.x), filtering = uint(shape.depths.y);
  vec2 size = shape.points.zw - shape.points.xy, uv = clamp((pixel - shape.points.xy) / size, 0.0, 1.0);
  vec4 texel;
  if (shape.firstByte == kStraightImage) texel = boxFiltered(slot, uv, size);
  else texel = textureGrad(nonuniformEXT(sampler2DArray(bindlessTextures[nonuniformEXT(slot)], samplers[nonuniformEXT(filtering)])),
                           vec3(uv, 0.0), vec2(1.0 / size.x, 0.0), vec2(0.0, 1.0 / size.y));
  return vec4(min(texel.rgb / max(texel.a, 1e-6), 1.0), texel.a);
}

// The picture holds sRGB bytes, so shapes blend as they do on a web page.
void main() {
  Shape shape = shapes[int(shapeIndex)];
  float share;
  if (shape.lineWidth > 0.0) share = coverageByLine(shape, gl_FragCoord.xy);
  else if (shape.firstByte >= 0) share = coverageByGlyph(shape, gl_FragCoord.xy);
  else share = coverageByRectangle(shape, gl_FragCoord.xy);
  vec4 color = shape.color;
  if (shape.lineWidth == 0.0 && shape.firstByte < kFilled) color *= texelOfImage(shape, gl_FragCoord.xy);
  result = vec4(encodeSrgb(color.rgb), 1.0) * (share * clamp(color.a, 0.0, 1.0));
}
