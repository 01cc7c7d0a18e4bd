// Forward shading for blended materials. It matches the deferred passes, without the effects that need the G-buffer.
#include <frameplan/shading.glsl>
#include "../draws/fragment.glsl"

// Unused, but the stages must match.
FLAT(9) float objectNumber;
// Pre-exposed, with premultiplied alpha.
layout(location = 0) out vec4 color;

void main() {
  Surface surface = shadeFragment();
  surface.baseColor = clamp(surface.baseColor, 0.0, 1.0);
  surface.roughness = clamp(surface.roughness, 0.0, 1.0);
  surface.metallic = clamp(surface.metallic, 0.0, 1.0);
  vec3 radiance = shade(surface, worldPosition, ivec2(gl_FragCoord.xy), 1.0);
  radiance = throughFog(radiance, worldPosition, worldSightTo(worldPosition));

  // With fog, surfaces fade into the backdrop before the far plane culls them.
  float farFade = view.fogDensity > 0.0 ? smoothstep(0.8 * view.far, view.far, -worldToView(worldPosition).z) : 0.0;
  color = vec4(clamp(radiance * view.exposure, 0.0, 60000.0), 1.0) * (min(surface.opacity, 1.0) * (1.0 - farFade));
}
