// Timber and bark, with the grain along u. Pale paint hides most of it.
#include "patterns.glsl"

void shadeSurface(SurfacePoint point, inout Surface surface) {
  vec4 grain = noise(point.uv * vec2(2.0, 22.0)) + 0.7 * noise(point.uv * vec2(5.0, 90.0));
  float amount = mix(0.28, 0.03, smoothstep(0.1, 0.6, surface.baseColor.r));
  surface.baseColor = point.vertexColor.rgb * (1.0 + amount * grain.w);
  surface.normal = normalize(surface.normal + 0.5 * amount * grain.xyz);
  surface.roughness = 0.75;
}
