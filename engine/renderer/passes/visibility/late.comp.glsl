// Tests the instances that were not drawn early against the pyramid, and counts all that are drawn.
#define DRAWS_ACCESS
#include <frameplan/scene.glsl>
#include <frameplan/view.glsl>
#include "../raster/draw-table.glsl"
#include "depth-pyramid.glsl"

layout(local_size_x = 256) in;

layout(push_constant) uniform Constants {
  uint drawCount;
  uint instanceCount;
  uint seenWords;
};

buffer SeenObjects { uint seenObjects[]; };
buffer Drawn { uint drawn[2]; };

shared uint groupDrawn[2];

// Tests the box on screen around the mesh's sphere, which the object's matrix may have stretched.
bool isHidden(Object object, vec4 sphere) {
  vec4 centre = view.viewProjection * vec4(toWorld(object, sphere.xyz), 1.0);
  mat3x4 axes = mat3x4(view.viewProjection) * transpose(mat3(object.rows[0].xyz, object.rows[1].xyz, object.rows[2].xyz)) * sphere.w;
  vec4 reach = sqrt(axes[0] * axes[0] + axes[1] * axes[1] + axes[2] * axes[2]);
  float nearW = centre.w - reach.w;
  if (!(nearW > 0.0)) return false;
  vec2 middle = centre.xy / centre.w;
  mat3x2 across = mat3x2(axes[0].xy - middle * axes[0].w, axes[1].xy - middle * axes[1].w, axes[2].xy - middle * axes[2].w);
  vec2 radius = sqrt(across[0] * across[0] + across[1] * across[1] + across[2] * across[2]) / nearW * 0.5 * view.size;
  vec2 pixel = (middle * vec2(0.5, -0.5) + 0.5) * view.size;
  // Half a pixel beyond the centres that it covers, which leaves room for snapping and for points.
  ivec2 first = ivec2(clamp(pixel - radius - 0.25, vec2(0.0), view.size - 1.0));
  ivec2 last = ivec2(clamp(pixel + radius + 0.25, vec2(0.0), view.size - 1.0));
  return isOccluded(first, last, (centre.z + reach.z) / nearW);
}

void main() {
  uint instance = gl_GlobalInvocationID.y * 65536u + gl_GlobalInvocationID.x;
  if (instance < seenWords) seenObjects[instance] = 0u;
  if (gl_LocalInvocationIndex < 2u) groupDrawn[gl_LocalInvocationIndex] = 0u;
  barrier();

  if (instance < instanceCount) {
    uint index = findDraw(0u, drawCount, kFirstInstance, instance), record = index * kDrawWords;
    Draw draw = loadDraw(index);
    uint at = draw.instancesAt + instance - draws[record + kFirstInstance];
    uint object = draws[at] & kObjectMask;
    bool isDrawn = draws[at] >> kPhaseShift == kEarly;
    vec4 sphere = uintBitsToFloat(uvec4(draws[record + kSphere], draws[record + kSphere + 1u], draws[record + kSphere + 2u], draws[record + kSphere + 3u]));
    if (!isDrawn && !isHidden(objects[object], sphere)) {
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
