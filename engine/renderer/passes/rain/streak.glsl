// What a drop in view covers while the shutter is open.
struct Streak {
  vec3 head;
  // In metres.
  float width;
  vec3 tail;
  float unused;
  // Exposed, and thinned by the drop's speed.
  vec4 color;
};
