// A visible drop, stretched by motion blur over the shutter time.
struct Streak {
  vec3 head;
  // In metres.
  float width;
  vec3 tail;
  float unused;
  // Pre-exposed, and scaled by the streak's opacity.
  vec4 color;
};
