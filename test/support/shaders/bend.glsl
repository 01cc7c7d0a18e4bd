// Moves vertices by `shift`, by `velocity` over time, and towards +z by `slope` times x and by a texture.
uniform vec3 shift, velocity;
uniform float slope;
uniform sampler2D heights;
uniform float height = 0.0;

void displaceVertex(VertexPoint point, inout Displacement vertex) {
  vertex.offset = shift * point.vertexColor.g + velocity * (point.time + sceneTimeModulo(64.0)) / 2.0;
  vertex.offset.z += slope * (point.worldPosition.x - point.objectPosition.x) + height * texture(heights, point.uv).r;
  vertex.normal.x -= slope;
}
