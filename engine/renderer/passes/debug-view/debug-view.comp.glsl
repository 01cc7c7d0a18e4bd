#include <frameplan/color.glsl>
#include <frameplan/g-buffer.glsl>
#include <frameplan/view.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) uniform writeonly image2D picture;
layout(push_constant) uniform Constants {
  // An index into `debugViews`.
  uint shown;
  float backgroundAlpha;
};

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(picture)))) return;
  Surface surface = loadSurface(pixel);
  float depth = loadDepth(pixel);
  // Logarithmic, from white at the near plane to black at the far plane.
  float nearness = 1.0 - log(distanceAt(depth) / view.near) / log(view.far / view.near);
  vec3 color = shown == 0u ? encodeSrgb(surface.baseColor) : shown == 1u ? surface.normal * 0.5 + 0.5 : vec3(nearness);
  imageStore(picture, pixel, depth > 0.0 ? vec4(color, 1.0) : vec4(0.0, 0.0, 0.0, backgroundAlpha));
}
