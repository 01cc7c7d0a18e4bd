// The records that scene/effects/particle-records.ts writes.
#include <frameplan/effect-records.glsl>

const int kMaxKeys = 8;

// An emitter's values, as particle-style.ts describes them.
struct Style {
  // Where the emitter is now.
  Anchor anchor;
  vec2 picture;
  vec2 frames;
  vec3 velocity;
  float spreadCosine;
  vec3 gravity;
  float drag;
  vec3 radius;
  float variation;
  float lifetime;
  float turbulence;
  float spin;
  float stretch;
  float emissive;
  float isAdditive;
  float softness;
  float isUnlit;
  // Of the colours, the opacities and the sizes.
  vec3 keyCounts;
  float wrap;
  vec4 colors[kMaxKeys];
  float sizes[kMaxKeys];
};

readonly buffer Styles { Style styles[]; };

// As births.ts describes. `first`, `id`, `position`, `age` and `phase` are of its oldest particle.
struct Run {
  vec3 right;
  float first;
  vec3 up;
  float id;
  vec3 back;
  float style;
  vec3 position;
  float age;
  vec3 stride;
  float interval;
  // Its time of birth, in lifetimes.
  float phase;
  float seed;
};
