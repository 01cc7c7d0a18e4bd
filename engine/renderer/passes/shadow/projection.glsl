layout(push_constant) uniform Constants {
  uint pose;
  mat4 lightViewProjection;
};

vec4 project(vec3 position) {
  return lightViewProjection * vec4(position, 1.0);
}
