// Plants sway in gusts that roll across the land, and part around a walker.
uniform vec3 wind;
// How far the wind moves a vertex, for each metre that it is above the root, and out from the stem.
uniform vec2 give;
// A place, and the radius within which plants lean away from it.
uniform vec4 walker;

void displaceVertex(VertexPoint point, inout Displacement vertex) {
  vec3 fromRoot = point.worldPosition - point.objectPosition;
  float turn = 6.2832 * sceneTimeModulo(60.0) / 60.0, downwind = dot(point.worldPosition, wind);
  float gust = 0.5 + 0.5 * sin(17.0 * turn - 0.45 * downwind + 1.5 * sin(0.21 * point.worldPosition.z));
  vec3 flutter = sin(vec3(43.0, 53.0, 37.0) * turn + 1.7 * point.worldPosition.zxy);
  vertex.offset = (wind * gust + 0.25 * length(wind) * (0.3 + gust) * flutter) * dot(give, vec2(fromRoot.y, length(fromRoot.xz)));

  vec3 away = point.objectPosition - walker.xyz;
  float nearness = max(walker.w - length(away), 0.0);
  vertex.offset += vec3(3.0 * away.x, -0.8, 3.0 * away.z) * (nearness * fromRoot.y);
}
