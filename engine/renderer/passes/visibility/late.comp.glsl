// Tests the instances that were not drawn early against the pyramid, and counts all that are drawn.
#define DRAWS_ACCESS
#include <frameplan/view.glsl>
#include "depth-pyramid.glsl"
#include "sphere-bounds.glsl"

layout(local_size_x = 256) in;

layout(push_constant) uniform Constants {
  uint drawCount;
  uint instanceCount;
  uint seenWords;
};

buffer SeenObjects { uint seenObjects[]; };
buffer Drawn { uint drawn[2]; };

shared uint groupDrawn[2];

bool isHidden(Object object, uint draw) {
  ScreenBounds bounds = boundInstance(view.viewProjection, view.size, object, draw);
  return bounds.isBounded && isOccluded(bounds.first, bounds.last, bounds.nearest);
}

void main() {
  uint instance = gl_GlobalInvocationID.y * 65536u + gl_GlobalInvocationID.x;
  if (instance < seenWords) seenObjects[instance] = 0u;
  if (gl_LocalInvocationIndex < 2u) groupDrawn[gl_LocalInvocationIndex] = 0u;
  barrier();

  if (instance < instanceCount) {
    uint index = findDraw(0u, drawCount, kFirstInstance, instance);
    Draw draw = loadDraw(index);
    uint at = draw.instancesAt + instance - draw.firstInstance;
    uint object = draws[at] & kObjectMask;
    bool isDrawn = draws[at] >> kPhaseShift == kEarly;
    if (!isDrawn && !isHidden(objects[object], index)) {
      draws[at] = object | kLate << kPhaseShift;
      isDrawn = true;
    }
    if (isDrawn) {
      atomicAdd(groupDrawn[0], 1u);
      atomicAdd(groupDrawn[1], cornersOf(draw.flags) == 3u ? draw.primitives : 0u);
    }
  }
  barrier();
  if (gl_LocalInvocationIndex < 2u) atomicAdd(drawn[gl_LocalInvocationIndex], groupDrawn[gl_LocalInvocationIndex]);
}
