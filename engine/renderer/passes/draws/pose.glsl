// Morph targets and linear blend skinning. engine/resources/meshes/poses.ts writes each pose as these rows:
// - serial number, joint count, target count, start of the mesh's morph offsets
// - floats per target
// - three rows of each joint's matrix, then the targets' weights, four per row
readonly buffer Poses { uvec4 poses[]; };
readonly buffer Morphs { float morphs[]; };

#if MOTION
readonly buffer PreviousPoses { uvec4 previousPoses[]; };
#else
#define previousPoses poses
#endif

vec4 poseRow(uint pose, uint row, bool isPrevious) {
  if (isPrevious) return uintBitsToFloat(previousPoses[pose + 2u + row]);
  return uintBitsToFloat(poses[pose + 2u + row]);
}

vec3 morphOffset(uint at) {
  return vec3(morphs[at], morphs[at + 1u], morphs[at + 2u]);
}

Vertex posed(Vertex vertex, Influences influences, uint pose, bool isPrevious) {
  uvec4 header = poses[pose];
  uint jointCount = header.y, targetCount = header.z;
  for (uint target = 0u; target < targetCount; target++) {
    float weight = poseRow(pose, jointCount * 3u + target / 4u, isPrevious)[target % 4u];
    if (weight == 0.0) continue;
    uint floatsEach = poses[pose + 1u].x;
    uint at = header.w + influences.morphStart + target * floatsEach;
    vertex.position += weight * morphOffset(at);
    if (floatsEach > 3u) vertex.normal += weight * morphOffset(at + 3u);
    if (floatsEach > 6u) vertex.tangent += weight * morphOffset(at + 6u);
  }
  if (jointCount == 0u) return vertex;

  Object skin = Object(vec4[](vec4(0.0), vec4(0.0), vec4(0.0)), 0u, 0u, vec2(0.0));
  for (int influence = 0; influence < 4; influence++) {
    // The index of a joint with zero weight may be out of range.
    uint first = min(uint(influences.joints[influence]), jointCount - 1u) * 3u;
    for (uint row = 0u; row < 3u; row++) skin.rows[row] += influences.weights[influence] * poseRow(pose, first + row, isPrevious);
  }
  return Vertex(toWorld(skin, vertex.position), normalToWorld(skin, vertex.normal), directionToWorld(skin, vertex.tangent));
}
