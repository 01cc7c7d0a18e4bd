// Occlusion culling for a shadow map. Its early phase is the cache, and this hides the casters that lie behind that.
#include "../visibility/sphere-bounds.glsl"
#include "occluders.glsl"

layout(local_size_x = 256) in;

layout(push_constant) uniform Constants {
  uint drawCount;
  uint casterCount;
  uint pitch;
};

struct Viewport {
  mat4 projection;
  // Its corner in the compute rasterizer's depth, its size, and 1 if it starts from the cache.
  vec4 place;
};

readonly buffer Viewports { Viewport viewports[]; };
// Instances as in the table, but one for each time that a draw has it.
writeonly buffer Casters { uint casters[]; };

void main() {
  uint caster = gl_GlobalInvocationID.y * 65536u + gl_GlobalInvocationID.x;
  if (caster >= casterCount) return;
  uint index = findDraw(0u, drawCount, kFirstInstance, caster);
  Draw draw = loadDraw(index);
  uint object = draws[draw.instancesAt + caster - draw.firstInstance];
  Viewport viewport = viewports[draw.flags >> kVariantShift];
  ScreenBounds bounds = boundInstance(viewport.projection, viewport.place.zz, objects[object], index);
  bool isHidden = bounds.isOutside;
  if (!isHidden && bounds.isBounded && viewport.place.w != 0.0)
    isHidden = isBehindOccluders(uvec2(viewport.place.xy) + uvec2(bounds.first), uvec2(viewport.place.xy) + uvec2(bounds.last), pitch, bounds.nearest);
  casters[caster] = object | (isHidden ? kHidden : kEarly) << kPhaseShift;
}
