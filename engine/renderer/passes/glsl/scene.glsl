// The GPU layout of the object and material records.
#include "material-layout.glsl"

struct Object {
  vec4 rows[3];
  // Its material's row in 20 bits, one minus its tint's alpha in 10, and a bit for whether it casts shadows.
  uint material;
  uint tint;
  vec2 data;
};

readonly buffer Objects { Object objects[]; };
readonly buffer Materials { Material materials[]; };

vec3 toWorld(Object object, vec3 position) {
  vec4 point = vec4(position, 1.0);
  return vec3(dot(object.rows[0], point), dot(object.rows[1], point), dot(object.rows[2], point));
}

vec3 directionToWorld(Object object, vec3 direction) {
  return vec3(dot(object.rows[0].xyz, direction), dot(object.rows[1].xyz, direction), dot(object.rows[2].xyz, direction));
}

vec3 unitOrZero(vec3 direction) {
  float squared = dot(direction, direction);
  return squared > 1e-36 ? direction * inversesqrt(squared) : vec3(0.0);
}

bool isMirrored(Object object) {
  return dot(cross(object.rows[0].xyz, object.rows[1].xyz), object.rows[2].xyz) < 0.0;
}

// The cofactor matrix transforms normals correctly under non-uniform scale, with no inverse. Mirroring flips them.
vec3 normalToWorld(Object object, vec3 normal) {
  vec3 x = object.rows[0].xyz, y = object.rows[1].xyz, z = object.rows[2].xyz;
  return unitOrZero(vec3(dot(cross(y, z), normal), dot(cross(z, x), normal), dot(cross(x, y), normal)));
}

vec3 scaleOf(Object object) {
  vec3 x = object.rows[0].xyz, y = object.rows[1].xyz, z = object.rows[2].xyz;
  return sqrt(x * x + y * y + z * z);
}

float meanScaleOf(Object object) {
  return dot(scaleOf(object), vec3(1.0 / 3.0));
}

uint materialOf(Object object) {
  return object.material & 0xfffffu;
}

float tintAlphaOf(Object object) {
  return 1.0 - float(object.material >> 20 & 1023u) / 1023.0;
}

bool castsShadow(Object object) {
  return (object.material >> 30 & 1u) != 0u;
}

vec3 tintOf(Object object) {
  return vec3(uvec3(object.tint, object.tint >> 10, object.tint >> 20) & 1023u) / 1023.0;
}
