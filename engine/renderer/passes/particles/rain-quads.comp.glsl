// Lights a drop of water. It reads no shadow map, so the compute queue need not wait for one.
#include <frameplan/atmosphere.glsl>
#include <frameplan/clusters.glsl>
#include "make-quads.glsl"

// Approximates refraction: a drop scatters a little of every light, and more of those behind it.
void shadeQuad(uint index, Particle particle, vec3 centre, mat2x3 sides) {
  vec3 point = worldToView(centre), ray = normalize(worldSightTo(centre));
  vec3 radiance = 0.5 * skyAround(vec3(0.0, 0.0, 1.0));
  LightWalk walk = lightsAt(screenPointOf(point).xy, -point.z);
  while (nextLight(walk)) {
    Light light = lights[walk.light];
    vec3 toLight = light.position - centre;
    float behind = max(dot(toLight, ray), 0.0) / max(length(toLight), light.bulbRadius);
    radiance += illuminanceFrom(light, toLight) * (0.04 + 0.16 * behind * behind);
  }
  // A nearer drop would be out of focus.
  float opacity = particle.color.a * smoothstep(0.6, 0.8, -point.z);
  uvec2 color = packCorner(vec4(min(radiance * view.exposure, 8.0) * opacity, 0.0));
  for (int corner = 0; corner < 4; corner++) newQuads[index].colors[corner] = color;
}
