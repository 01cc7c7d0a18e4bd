// Lights the opaque pixels of extended materials again, with all their lobes. The G-buffer gives the standard surface,
// and the visibility buffer the triangle, for the other maps. So one pipeline serves every surface function,
// but for those that displace the triangle.
#include "../lighting/contact-shadow.glsl"
#define CONTACT_VISIBILITY contactVisibility

#include <frameplan/lobes.glsl>
#include <frameplan/shading.glsl>
#include <frameplan/upsample.glsl>
#include "../g-buffer/triangle.glsl"
#include "../g-buffer/tiles.glsl"
#include "../draws/extension.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
uniform utexture2D drawIndices;
uniform texture2D occlusion;
// The result of the lighting pass.
layout(rgba16f) uniform writeonly image2D lit;
layout(push_constant) uniform Constants {
  uint hasOcclusion;
  // The displaced material variant to light, or 0 for all the others.
  uint variant;
};

const float kLargestHalf = 65000.0;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(lit)))) return;
  uint drawIndex = texelFetch(drawIndices, pixel, 0).r;
  if (drawIndex == kNoId || isUnlit(pixel)) return;
  Draw draw = loadDraw(drawIndex);
  if ((draw.flags & kExtended) == 0u || ((draw.flags & kDisplaced) != 0u ? draw.flags >> kVariantShift : 0u) != variant) return;

  Fragment fragment = fragmentAt(pixel, draw, cornersOf(draw.flags));
  setVaryings(fragment.object, interpolate(fragment.triangle, fragment.weights));
  fragment.footprint.uvs = surfaceUvs;
  Surface surface = loadSurface(pixel);
  vec3 position = viewToWorld(viewPointAt(pixel, loadDepth(pixel)));
  setLobes(fragment.object, fragment.footprint, surface, -normalize(worldSightTo(position)));

  vec2 unoccluded = hasOcclusion != 0u ? upsample(occlusion, pixel).rg : vec2(1.0);
  surface.occlusion *= unoccluded.g;
  vec3 radiance = shade(surface, position, pixel, unoccluded.r);
  imageStore(lit, pixel, clamp(vec4(radiance * view.exposure, unoccluded.r * surface.occlusion), 0.0, kLargestHalf));
}
