layout(location = 0) in vec2 place;
layout(location = 1) flat in vec3 color;
layout(location = 0) out vec4 light;

void main() {
  light = vec4(color * ((1.0 - abs(place.x)) * (1.0 - place.y * place.y)), 0.0);
}
