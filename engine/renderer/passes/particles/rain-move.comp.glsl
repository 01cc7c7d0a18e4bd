#include "rain-drops.glsl"

shared uint inViewCount;

bool isInView(vec3 position) {
  const float kMargin = 0.3;
  vec3 point = worldToView(position);
  vec2 halfExtent = halfExtentAt(-point.z), fromCentre = point.xy - view.lensShift * halfExtent;
  return -point.z > 0.7 && length(point) < reach && all(lessThan(abs(fromCentre), halfExtent + kMargin));
}

void main() {
  uint drop = gl_GlobalInvocationID.x;
  if (gl_LocalInvocationIndex == 0u) inViewCount = 0u;
  barrier();

  vec3 position = drops[drop].xyz;
  if (drop >= keptDrops) position = randomsOf(uvec3(drop, 0u, 0u)).xyz * (2.0 * reach);
  position += velocityOf(drop, position) * deltaTime;
  position -= 2.0 * reach * round((position - view.eye) / (2.0 * reach));
  bool inView = isInView(position);
  drops[drop] = vec4(position, inView ? 1.0 : 0.0);

  if (inView) atomicAdd(inViewCount, 1u);
  barrier();
  if (gl_LocalInvocationIndex == 0u) groupCounts[gl_WorkGroupID.x] = inViewCount;
}
