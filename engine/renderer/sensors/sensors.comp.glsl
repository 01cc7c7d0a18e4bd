// Turns a sensor view's G-buffer into its outputs. That view has no jitter, and draws blended surfaces as opaque.
#include <frameplan/normal-encoding.glsl>
#include "../passes/raster/fetch.glsl"
#include "../passes/g-buffer/barycentrics.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
uniform texture2D pickMap;
uniform utexture2D ids;
uniform utexture2D drawIndices;
uniform texture2D objectMotion;
uniform texture2D gBufferNormal;
// An output that was not asked for has one texel.
layout(r32f) uniform writeonly image2D depth;
layout(rgba32f) uniform writeonly image2D normal;
layout(r32ui) uniform writeonly uimage2D id;
layout(rg32f) uniform writeonly image2D motion;
layout(push_constant) uniform Constants {
  uint hasPrevious;
  // The bits of a float. As a literal, a compiler may assume that it never occurs.
  uint infinity;
};

// The rasterizer biases the depth of cut-outs and blended surfaces, so theirs comes from the triangle. This pass serves
// every surface, so it leaves a displaced one to displaced-depth.comp.glsl.
float distanceOf(ivec2 pixel, float rasterDepth) {
  Draw draw = loadDraw(texelFetch(drawIndices, pixel, 0).r);
  if ((draw.flags & (kMasked | kBlended)) == 0u || (draw.flags & (kDisplaced | kLines | kPoints)) != 0u) return distanceAt(rasterDepth);
  Primitive primitive = primitiveOf(draw, texelFetch(ids, pixel, 0).r);
  Object object = loadObject(meshOf(draw), primitive.object);
  mat3 positions = fetchPositions(draw, primitive.object, primitive.index);
  vec2 weights = insideWeights(weightsAt(cornersAround(pixel, object, positions[0], positions[1], positions[2]), 3u, vec2(0.0)));
  return -worldToView(toWorld(object, INTERPOLATE(positions[0], positions[1], positions[2], weights))).z;
}

// The background is infinitely far, so only the camera's turn moves it, and only in perspective.
vec2 motionAt(ivec2 pixel, bool isSurface, float metres) {
  if (hasPrevious == 0u || (!isSurface && view.perspective == 0.0)) return vec2(0.0);
  vec2 centre = vec2(pixel) + 0.5;
  vec4 point = isSurface ? vec4(viewPointOf(centre, metres), 1.0) : vec4(viewPointOf(centre, 1.0), 0.0);
  return centre - previousPixelAt(point) - texelFetch(objectMotion, pixel, 0).xy;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, ivec2(view.size)))) return;
  vec2 picked = texelFetch(pickMap, pixel, 0).xy;
  bool isSurface = picked.x > 0.0;
  float metres = uintBitsToFloat(infinity);
  if (isSurface) metres = distanceOf(pixel, picked.y);
  if (all(lessThan(pixel, imageSize(depth)))) imageStore(depth, pixel, vec4(metres));
  if (all(lessThan(pixel, imageSize(normal)))) imageStore(normal, pixel, isSurface ? vec4(decodeNormal(texelFetch(gBufferNormal, pixel, 0).xy), 0.0) : vec4(0.0));
  if (all(lessThan(pixel, imageSize(id)))) imageStore(id, pixel, uvec4(picked.x));
  if (all(lessThan(pixel, imageSize(motion)))) imageStore(motion, pixel, vec4(motionAt(pixel, isSurface, metres), 0.0, 0.0));
}
