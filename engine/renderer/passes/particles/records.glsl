// The tables of one tick, which scene/effects/emitters.ts packs, and the particles that are simulated from them.
#include <frameplan/effect-records.glsl>

const int kMaxKeys = 8;

// An emitter's values, as emitter-options.ts describes them.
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
  vec4 keyCounts;
  vec4 colors[kMaxKeys];
  float sizes[kMaxKeys];
};

readonly buffer Styles { Style styles[]; };

// Positions are relative to the anchor. A dead one has no opacity.
struct Particle {
  vec3 head;
  float size;
  vec3 tail;
  float angle;
  vec4 color;
  uint style;
  float frame;
};
