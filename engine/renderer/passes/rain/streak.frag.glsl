layout(location = 0) in vec2 place;
layout(location = 1) flat in vec3 color;
layout(location = 2) in float linearDepth;
layout(location = 0) out vec4 light;

// Blended layers are not in the depth buffer. This holds the linear depth of the nearest, the transmittance of those in
// front of the first solid one, and that one's linear depth.
uniform texture2D cover;
layout(push_constant) uniform Constants { uint hasCover; };

float transmittance() {
  if (hasCover == 0u) return 1.0;
  vec3 layers = texelFetch(cover, ivec2(gl_FragCoord.xy), 0).xyz;
  return linearDepth < layers.x ? 1.0 : linearDepth < layers.z ? layers.y : 0.0;
}

void main() {
  light = vec4(color * ((1.0 - abs(place.x)) * (1.0 - place.y * place.y) * transmittance()), 0.0);
}
