// Time and place modulo a period, for surface functions and custom passes. Both are too large for one float, so each
// comes in parts, which are reduced one by one. A pass's shader shares these names, hence the prefix of those it
// does not call.
#include "view.glsl"

// `value` modulo a positive `period`, from 0 up to it. `mod` rounds the quotient, so this divides the mantissas as
// integers, 8 bits at a time.
float frameplanModulo(float value, float period) {
  float rest = abs(value);
  if (rest >= period) {
    uint bits = floatBitsToUint(rest), periodBits = floatBitsToUint(period);
    uint divisor = periodBits & 0x7fffffu | 0x800000u, left = (bits & 0x7fffffu | 0x800000u) % divisor;
    for (int shift = int(bits >> 23) - int(periodBits >> 23); shift > 0; shift -= 8) left = (left << min(shift, 8)) % divisor;
    rest = float(left) / 8388608.0 * uintBitsToFloat(periodBits & 0x7f800000u);
  }
  if (value < 0.0) rest = period - rest;
  return rest < period ? rest : 0.0;
}

// The world position of a point that is relative to the view's origin.
vec3 frameplanPlaceModulo(vec3 position, float period) {
  vec3 origin = vec3(frameplanModulo(view.origin.x, period), frameplanModulo(view.origin.y, period), frameplanModulo(view.origin.z, period));
  vec3 sum = origin + view.originRemainder + position;
  return vec3(frameplanModulo(sum.x, period), frameplanModulo(sum.y, period), frameplanModulo(sum.z, period));
}

// While motion vectors evaluate a displacement as of the view's previous frame.
bool frameplanIsPrevious = false;

// The scene's time in seconds, from 0 up to `period`.
float sceneTimeModulo(float period) {
  vec2 time = frameplanIsPrevious ? vec2(view.previousTime, view.previousTimeRemainder) : vec2(view.time, view.timeRemainder);
  return frameplanModulo(frameplanModulo(time.x, period) + time.y, period);
}
