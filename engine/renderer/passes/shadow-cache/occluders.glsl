// Tests against the static casters that a shadow map starts from.
#include "occluder-layout.glsl"

readonly buffer Occluders { float occluders[]; };

// Whether they are nearer than `nearest` at every texel from `first` to `last`, which are places as `blockAt` takes.
bool isBehindOccluders(uvec2 first, uvec2 last, uint pitch, float nearest) {
  // Interpolation may round a depth to a little nearer than any corner's.
  const float kMargin = 1.0001;
  // Past this, the test would take longer than the hardware takes to draw it.
  const uint kMostTexels = 128u * 128u;
  uvec2 place = first = first / kBlockTexels * kBlockTexels, box = last - first;
  if (box.x * box.y > kMostTexels) return false;
  while (place.y <= last.y && occluders[blockAt(place, pitch)] > nearest * kMargin)
    place = place.x + kBlockTexels > last.x ? uvec2(first.x, place.y + kBlockTexels) : uvec2(place.x + kBlockTexels, place.y);
  return place.y > last.y;
}
