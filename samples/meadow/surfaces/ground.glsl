// Turf, and a path of earth and grit. The UVs are metres from the path's middle, and south of the cottage.
#include "patterns.glsl"

void shadeSurface(SurfacePoint point, inout Surface surface) {
  vec2 at = mat2(0.8, 0.6, -0.6, 0.8) * point.localPosition.xz;
  vec4 wide = noise(at * 0.13), patches = noise(at * 0.9), clumps = noise(at * 6.0), grit = noise(at * 41.0);
  vec3 turf = surface.baseColor * (1.05 + 0.12 * wide.x + 0.15 * patches.x + 0.25 * clumps.x + 0.4 * grit.x);
  vec3 earth = vec3(0.25, 0.19, 0.125) * (1.0 + 0.15 * patches.y + 0.12 * clumps.y + 0.25 * grit.y);
  float fromPath = length(vec2(point.uv.x, min(point.uv.y - 2.7, 0.0))) + 0.15 * patches.z + 0.12 * clumps.z;
  surface.baseColor = mix(earth, turf, smoothstep(0.55, 0.85, fromPath + 0.1 * grit.z));
  surface.normal = normalize(surface.normal + 0.1 * clumps.wxz + 0.15 * grit.wxz);
}
