layout(push_constant) uniform Constants {
  // mesh-recorder.ts sets these.
  uint firstWord;
  uint pose;
  uint features;
  mat4 projection;
  // Homogeneous, since the sun is infinitely far.
  vec4 lightPlace;
  // The corner and the size of the whole shadow map in the atlas, and its layer in `opaqueMap`.
  vec4 mapPlace;
};
