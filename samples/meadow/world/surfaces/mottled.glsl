// Plaster, cloth and rock. The darker it is, the more uneven.
#include "patterns.glsl"

void shadeSurface(SurfacePoint point, inout Surface surface) {
  vec4 mottle = noise(planar(point) * 7.0) + noise(planar(point) * 37.0);
  float amount = mix(0.2, 0.01, smoothstep(0.1, 0.7, surface.baseColor.g));
  surface.baseColor *= 1.0 + amount * mottle.w;
  surface.normal = normalize(surface.normal + amount * mottle.xyz);
}
