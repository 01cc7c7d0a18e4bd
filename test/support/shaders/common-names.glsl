// The engine's shaders declare each of these names too.
#define corners 2.0
struct Triangle {
  float side;
};
const float tiles = 0.25, indices[1] = float[](0.5);
float variant = 1.0;
// These are types, and no names of its own.
precision highp int;
const uint[1] unused = uint[](1u);

vec2 worldPositionModulo(float period) {
  return vec2(period);
}
const float sceneTimeModulo = 0.5;

float lane(Triangle triangle) {
  return fwidth(triangle.side) + tiles * corners;
}

void shadeSurface(SurfacePoint point, inout Surface surface) {
  surface.baseColor = vec3(lane(Triangle(1.0)), worldPositionModulo(indices[0]).x * tiles * 2.0 * sceneTimeModulo, variant);
}
