// Image-based lighting with the split-sum approximation: Karis, "Real Shading in Unreal Engine 4", 2013. The radiance,
// in nits, comes from a prefiltered equirectangular map, or from the sky if there is no map.
#include "sky.glsl"

uniform texture2D environmentMap;

// The ratio of GGX alpha between consecutive mips. The last mip is the Lambert convolution.
const float kLobeGrowth = 3.2;

// The sun's light is in alpha, since a directional light gives it to surfaces.
vec4 mapAlong(vec3 direction, float mip) {
  vec2 level = vec2(direction.x, -direction.z) * mat2(view.environmentTurn, -view.environmentTurn.y, view.environmentTurn.x);
  vec2 uv = vec2(0.5 + atan(level.x, level.y + 1e-12) / (2.0 * kPi), acos(clamp(direction.y, -1.0, 1.0)) / kPi);
  // Keep the sampler from wrapping between the poles. Past a pole, blend with the same row rotated by 180 degrees.
  float halfRow = 0.5 / float(textureSize(environmentMap, 0).y >> int(ceil(mip)));
  float pastPole = 0.5 - 0.5 * min(uv.y, 1.0 - uv.y) / halfRow;
  uv.y = clamp(uv.y, halfRow, 1.0 - halfRow);
  vec4 light = textureLod(sampler2D(environmentMap, LINEAR_REPEAT), uv, mip);
  if (pastPole > 0.0) light = mix(light, textureLod(sampler2D(environmentMap, LINEAR_REPEAT), uv + vec2(0.5, 0.0), mip), pastPole);
  return light * view.environmentIntensity;
}

// Diffuse light: the cosine-weighted mean radiance about a normal.
vec3 environmentAround(vec3 normal) {
  return view.environmentMips > 0.0 ? mapAlong(normal, view.environmentMips - 1.0).rgb : skyAround(normal);
}

// Specular light: the prefiltered radiance along the lobe's dominant direction, which nears the normal with roughness.
vec3 environmentReflected(vec3 normal, vec3 toEye, float roughness) {
  float alpha = roughness * roughness;
  vec3 direction = normalize(mix(reflect(-toEye, normal), normal, alpha * alpha));
  if (view.environmentMips == 0.0) return mix(cloudySkyAlong(direction), skyAround(direction), roughness);
  return mapAlong(direction, max(view.environmentMips - 1.0 + log(max(alpha, 1e-4)) / log(kLobeGrowth), 0.0)).rgb;
}

// The background, for pixels with no geometry.
vec3 backdropAlong(vec3 direction) {
  if (view.backdrop != kMapBackdrop) return fullSkyAlong(direction);
  float texelsAPixel = skyPixelAngle() * float(textureSize(environmentMap, 0).y) / kPi;
  vec4 light = mapAlong(direction, clamp(log2(texelsAPixel), 0.0, max(view.environmentMips - 5.0, 0.0)));
  return light.rgb + light.a * view.environmentSunColor;
}
