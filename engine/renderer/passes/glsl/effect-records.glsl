// The parts that the records of emitters and of decals share. scene/effects/ writes them.
#include "view.glsl"

// A world position as a float and what rounding took from it. Each w has half of a mask of layers.
struct Anchor {
  vec4 high;
  vec4 low;
};

// Relative to the view's origin.
vec3 positionOf(Anchor anchor) {
  precise vec3 position = (anchor.high.xyz - view.origin) + (anchor.low.xyz - view.originRemainder);
  return position;
}

uint layersOf(Anchor anchor) {
  return uint(anchor.high.w) << 16 | uint(anchor.low.w);
}

// A picture is its index in bindlessTextures, or negative, and its index in samplers.
#define PICTURE(picture) \
  nonuniformEXT(sampler2DArray(bindlessTextures[nonuniformEXT(uint(picture.x))], samplers[nonuniformEXT(uint(picture.y))]))
