// The light that a cloud of fine matter scatters towards the eye, in nits, for a white one.
#include <frameplan/clusters.glsl>
#include <frameplan/environment.glsl>
#include <frameplan/lamp-shadow.glsl>
#include <frameplan/sun-shadow.glsl>

// Wrapped diffuse lighting, since light also comes through from behind.
float scattered(vec3 normal, vec3 toLight) {
  return (0.5 + 0.35 * dot(normal, toLight)) / kPi;
}

float sunlitShareAt(vec3 position, float distance) {
  float fade = sunShadowFade(distance);
  if (fade >= 1.0) return 1.0;
  // Cascades are fitted to the objects in view, and a particle may be outside them.
  ShadowPoint point = sunShadowPoint(cascadeAt(distance, 0.0), position);
  if (point.texel != clamp(point.texel, point.bounds.xy, point.bounds.zw)) return 1.0;
  return mix(filterShadow(shadowMap, point, mat2(1.0), kWidestPenumbra, 4u), 1.0, fade);
}

// No lamp is nearer than `radius`, so one inside the cloud does not blaze.
vec3 lightOn(vec3 position, vec3 normal, float radius) {
  vec3 point = worldToView(position);
  point.z = min(point.z, -view.near);
  vec3 radiance = environmentAround(normal);
  if (view.sunIlluminance != vec3(0.0))
    radiance += view.sunIlluminance * (sunlitShareAt(position, -point.z) * scattered(normal, view.sunDirection));
  for (int index = 0; index < int(view.directionalCount); index++)
    radiance += view.directionals[index].illuminance.rgb * scattered(normal, view.directionals[index].direction.xyz);

  LightWalk walk = lightsAt(screenPointOf(point).xy, -point.z);
  while (nextLight(walk)) {
    Light light = lights[walk.light], widened = light;
    widened.bulbRadius = max(light.bulbRadius, radius);
    vec3 toLight = light.position - position, illuminance = illuminanceFrom(widened, toLight);
    float span = length(toLight);
    if (illuminance != vec3(0.0) && light.shadow > 0.0 && span > light.bulbRadius)
      illuminance *= mix(1.0, lampVisibility(light, position, toLight / span, mat2(1.0)), light.shadow);
    radiance += illuminance * scattered(normal, toLight / max(span, widened.bulbRadius));
  }
  return radiance;
}
