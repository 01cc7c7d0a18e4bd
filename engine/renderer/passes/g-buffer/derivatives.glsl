// Screen-space derivatives for surface functions, which a compute shader lacks. The function is run for the pixel and
// for its two neighbours on the same triangle, as a quad's helper lanes would be. Each call notes its argument, and
// takes the difference between those that the lanes noted. The compiler drops all of a neighbour's run that no
// derivative needs.
const int kPixel = 0, kRight = 1, kBelow = 2;
const int kMaxDerivatives = 32;

int lane;
int derivativeCount;
// -1 where a neighbour is to the left, or above.
vec2 sides = vec2(1.0);
vec4 pixelValues[kMaxDerivatives], rightValues[kMaxDerivatives], belowValues[kMaxDerivatives];

void beginLane(int which) {
  lane = which;
  derivativeCount = 0;
}

// `weights` selects dFdx or dFdy. With both, it is fwidth.
vec4 differentiate(vec4 value, vec2 weights) {
  int call = min(derivativeCount++, kMaxDerivatives);
  if (call == kMaxDerivatives) return vec4(0.0);
  if (lane == kPixel) pixelValues[call] = value;
  if (lane == kRight) rightValues[call] = value;
  if (lane == kBelow) belowValues[call] = value;
  vec4 alongX = (rightValues[call] - pixelValues[call]) * sides.x, alongY = (belowValues[call] - pixelValues[call]) * sides.y;
  return weights.y == 0.0 ? alongX : weights.x == 0.0 ? alongY : abs(alongX) + abs(alongY);
}

vec3 differentiate(vec3 value, vec2 weights) {
  return differentiate(value.xyzz, weights).xyz;
}

vec2 differentiate(vec2 value, vec2 weights) {
  return differentiate(value.xyyy, weights).xy;
}

float differentiate(float value, vec2 weights) {
  return differentiate(vec4(value), weights).x;
}

// dFdx and dFdy, for the price of one call.
vec4 gradientsOf(vec2 value) {
  int call = derivativeCount;
  vec2 alongX = differentiate(value, vec2(1.0, 0.0));
  if (call >= kMaxDerivatives) return vec4(0.0);
  return vec4(alongX, (belowValues[call].xy - pixelValues[call].xy) * sides.y);
}

#define dFdx(value) differentiate(value, vec2(1.0, 0.0))
#define dFdy(value) differentiate(value, vec2(0.0, 1.0))
#define fwidth(value) differentiate(value, vec2(1.0))
#define dFdxFine dFdx
#define dFdyFine dFdy
#define fwidthFine fwidth
#define dFdxCoarse dFdx
#define dFdyCoarse dFdy
#define fwidthCoarse fwidth
