// Three layers, which the splat map's channels weigh. The turf is grey, and takes the vertices' colour.
#include "patterns.glsl"

uniform sampler2D splat, turf, earth, gravel;
uniform float splatMetres, tileMetres = 2.5;

void shadeSurface(SurfacePoint point, inout Surface surface) {
  vec2 at = mat2(0.8, 0.6, -0.6, 0.8) * point.localPosition.xz, uv = at / tileMetres;
  vec4 green = texture(turf, uv), brown = texture(earth, uv), grey = texture(gravel, uv);
  // The highest layers win, which gives ragged edges that are finer than the splat map.
  vec3 heights = texture(splat, point.localPosition.xz / splatMetres + 0.5).rgb * (0.3 + vec3(green.a, brown.a, grey.a));
  vec3 weights = max(heights - 0.7 * max(heights.x, max(heights.y, heights.z)), 0.0);
  vec3 color = mat3(2.1 * green.rgb * surface.baseColor, brown.rgb, grey.rgb) * weights / dot(weights, vec3(1.0));
  // Wide patches hide the repeats.
  surface.baseColor = color * (1.0 + 0.12 * noise(at * 0.13).x + 0.15 * noise(at * 0.9).x);
  surface.normal = normalize(surface.normal + 0.12 * noise(at * 6.0).wxz + 0.15 * noise(at * 31.0).wxz);
}
