// One batch of draws, for either rasterizer. batch-recorder.ts sets these.
layout(push_constant) uniform Constants {
  mat4 projection;
  // The batch's place in `leftovers`: its counter, its list and the list's capacity.
  uvec3 list;
  // The phase of the instances to draw.
  uint phase;
  // Of the viewport.
  vec2 size;
  uvec2 idRange;
  uvec2 drawRange;
  // The viewport's first word in the compute rasterizer's depth, and the words in a row, or 0 if it draws nothing.
  uvec2 depthPlace;
  // In pixels' worth of the depth's slope.
  float slopeBias;
  uint clampsDepth;
  // Where a dispatch starts, since a large batch takes several.
  uint firstGroup;
  // How many of a shadow map's casters were tested for occlusion.
  uint testedCasters;
};
