// Computes the varyings of one vertex.
#include "varyings.glsl"
#include <displacement>

struct Interpolants {
  vec3 offset;
  vec3 worldNormal;
  vec3 localPosition;
  vec3 localNormal;
  vec4 uvs;
  vec4 color;
  vec4 worldTangent;
};

// It takes a placed vertex.
Interpolants interpolantsOf(Object object, Attributes given, Vertex vertex) {
#if DISPLACED
  vec3 offset = vertex.position, normal = vertex.normal;
#else
  vec3 offset = directionToWorld(object, vertex.position), normal = normalToWorld(object, vertex.normal);
#endif
  return Interpolants(offset, normal, given.rest.position * scaleOf(object), given.rest.normal, vec4(given.uv, given.uv1), given.color,
                      vec4(unitOrZero(directionToWorld(object, vertex.tangent)), given.handedness));
}

void setVaryings(Object object, Interpolants at) {
  worldPosition = toWorld(object, vec3(0.0)) + at.offset;
  worldNormal = at.worldNormal;
  localPosition = at.localPosition;
  localNormal = at.localNormal;
  surfaceUvs = at.uvs;
  vertexColor = vec4(at.color.rgb, at.color.a * tintAlphaOf(object));
  objectTint = tintOf(object);
  objectData = object.data;
  materialIndex = float(materialOf(object));
#if DETAILED
  offsetAndHand = vec4(at.offset, isMirrored(object) ? -1.0 : 1.0);
  worldTangent = at.worldTangent;
#endif
}
