// Fills the picture with 100 nits.
#include <frameplan/pass.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) uniform writeonly image2D result;

void main() {
  imageStore(result, ivec2(gl_GlobalInvocationID.xy), vec4(vec3(100.0 * cameraExposure()), 1.0));
}
