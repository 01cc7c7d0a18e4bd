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

vec4 texelOfImage(Shape shape, vec2 pixel) {
  uint slot = uint(shape.depths.x), filtering = uint(shape.depths.y);
  vec2 size = shape.points.zw - shape.points.xy;
  // Clamp half a texel inside, so that a repeating texture does not bleed in from its opposite edge.
  vec2 margin = 0.5 / vec2(textureSize(bindlessTextures[nonuniformEXT(slot)], 0).xy);
  vec2 uv = clamp((pixel - shape.points.xy) / size, margin, 1.0 - margin);
  return textureGrad(nonuniformEXT(sampler2DArray(bindlessTextures[nonuniformEXT(slot)], samplers[nonuniformEXT(filtering)])),
                     vec3(uv, 0.0), vec2(1.0 / size.x, 0.0), vec2(0.0, 1.0 / size.y));
}

// The picture holds sRGB bytes, so shapes blend as they do on a web page.
void main() {
  Shape shape = shapes[int(shapeIndex)];
  float share;
  if (shape.lineWidth > 0.0) share = coverageByLine(shape, gl_FragCoord.xy);
  else if (shape.firstByte >= 0) share = coverageByGlyph(shape, gl_FragCoord.xy);
  else share = coverageByRectangle(shape, gl_FragCoord.xy);
  vec4 color = shape.color;
  if (shape.lineWidth == 0.0 && shape.firstByte == kImage) color *= texelOfImage(shape, gl_FragCoord.xy);
  result = vec4(encodeSrgb(color.rgb), 1.0) * (share * clamp(color.a, 0.0, 1.0));
}
