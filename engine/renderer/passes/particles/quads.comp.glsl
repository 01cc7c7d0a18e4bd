// Lights and fogs each corner of an emitter's particle.
#include <frameplan/atmosphere.glsl>
#include "light.glsl"
#include "make-quads.glsl"

void shadeQuad(uint index, Particle particle, vec3 centre, mat2x3 sides) {
  uint style = particle.style;
  vec3 sight = worldSightTo(centre), ray = normalize(sight);
  float radius = 0.5 * particle.size, isAdditive = styles[style].isAdditive, glow = styles[style].emissive;
  if (styles[style].isUnlit != 0.0) glow = (glow > 0.0 ? glow : 1.0) / (view.exposure * view.exposureGain);
  // The fog's own light is in what an additive particle lies over.
  vec3 haze = throughFog(vec3(0.0), centre, sight), clear = (throughFog(vec3(1.0 / view.exposure), centre, sight) - haze) * view.exposure;
  [[dont_unroll]] for (int corner = 0; corner < 4; corner++) {
    vec3 radiance = vec3(glow);
    if (glow == 0.0) {
      // It is lit as a ball, at four points well inside it.
      vec3 outward = sides * placeOfCorner(corner);
      radiance = lightOn(centre + outward * (0.4 * radius), normalize(outward - ray), radius);
    }
    vec3 light = (radiance * particle.color.rgb * clear + haze * (1.0 - isAdditive)) * view.exposure;
    newQuads[index].colors[corner] = packCorner(vec4(light, 1.0 - isAdditive) * particle.color.a);
  }
}
