// Bounds what a rectangle of pixels sees: a cone from the eye, or a cylinder if the camera is orthographic.
#include <frameplan/view.glsl>

struct Beam {
  vec3 start;
  vec3 axis;
  float radius;
  // The sine of the cone's half angle.
  float sine;
};

Beam beamThrough(vec2 corner, vec2 size) {
  vec3 middle = viewPointOf(corner + 0.5 * size, 1.0);
  Beam beam = Beam(middle - sightTo(middle), normalize(sightTo(middle)), 0.0, 0.0);
  for (int index = 0; index < 4; index++) {
    vec3 point = viewPointOf(corner + vec2(index & 1, index >> 1) * size, 1.0);
    beam.radius = max(beam.radius, distance(point - sightTo(point), beam.start));
    beam.sine = max(beam.sine, length(cross(beam.axis, normalize(sightTo(point)))));
  }
  return beam;
}

bool touchesBeam(Beam beam, vec3 centre, float radius) {
  float along = dot(centre - beam.start, beam.axis);
  float aside = length(centre - beam.start - along * beam.axis);
  return aside * sqrt(1.0 - beam.sine * beam.sine) - along * beam.sine < radius + beam.radius && along > -radius;
}
