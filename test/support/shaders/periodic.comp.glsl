#include <frameplan/pass.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Constants { vec2 periods; };
layout(rgba16f) uniform writeonly image2D result;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  imageStore(result, pixel, vec4(sceneTimeModulo(periods.x) / periods.x, loadPositionModulo(pixel, periods.y).xy / periods.y, 1.0));
}
