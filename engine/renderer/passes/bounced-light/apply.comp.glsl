// Where surfaces cover a pixel's hemisphere, their light takes the place of the environment's.
#include <frameplan/brdf.glsl>
#include <frameplan/environment.glsl>
#include <frameplan/image-pass.glsl>
#include <frameplan/likeness.glsl>

uniform texture2D lit;
uniform texture2D bounced;

vec4 shadeTexel(ivec2 pixel) {
  vec4 shaded = texelFetch(lit, pixel, 0);
  float depth = loadDepth(pixel);
  if (depth == 0.0 || isUnlit(pixel)) return shaded;
  Surface surface = loadSurface(pixel);
  Plane plane = planeAt(pixel, depth, 0.0);
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int tap = 0; tap < 4; tap++) {
    ivec2 texel = min(pixel / 4 + ivec2(tap % 2, tap / 2), textureSize(bounced, 0) - 1);
    vec2 nearness = 4.2 - abs(vec2(texel * 4 - pixel));
    float weight = nearness.x * nearness.y * likenessOf(plane, texel * 4);
    sum += texelFetch(bounced, texel, 0) * weight;
    total += weight;
  }
  // A thin thing may be like none of the four, and then it takes little.
  vec4 found = sum / max(total + 1e-4, sum.a);

  // Alpha is the share of the environment that the lighting pass let in. Both passes see the nearest surfaces, so that
  // share falls only as far as the bounce finds more.
  float open = min(shaded.a, (1.0 - found.a) * surface.occlusion);
  vec3 toEye = -normalize(mat3(view.viewToWorld) * sightTo(plane.point));
  Albedos albedos = albedosOf(surface, toEye);
  vec3 arriving = found.rgb * surface.occlusion;
  vec3 diffuse = arriving - environmentAround(surface.normal) * (view.exposure * (shaded.a - open));
  // A rough lobe sees what the diffuse one does.
  float specularLoss = specularOcclusion(shaded.a, surface.roughness) - specularOcclusion(open, surface.roughness);
  vec3 specular = arriving * min(2.0 * surface.roughness, 1.0) -
                  environmentReflected(surface.normal, toEye, surface.roughness) * (view.exposure * specularLoss);
  return vec4(shaded.rgb + diffuse * albedos.diffuse + specular * albedos.specular, open);
}
