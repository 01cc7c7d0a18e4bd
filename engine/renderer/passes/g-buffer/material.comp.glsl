// Evaluates one material variant once for each pixel that shows it: Burns and Hunt, "The Visibility Buffer: A
// Cache-Friendly Approach to Deferred Shading", 2013.
#if DERIVATIVES
#include "derivatives.glsl"
#endif
#include "triangle.glsl"
#include "variant-pass.glsl"

Surface shadeAt(vec2 pixel, Object object, Interpolants at, Footprint footprint) {
  setVaryings(object, at);
  vec4 clip = view.viewProjection * vec4(worldPosition, 1.0);
  fragmentCoordinates = vec4(pixel + 0.5, vec2(clip.z, 1.0) / clip.w);
  footprint.uvs = at.uvs;
  return shadeMaterial(footprint);
}

Surface shadePixel(ivec2 pixel, Draw draw) {
  Fragment fragment = fragmentAt(pixel, draw, POINTS != 0 ? 1u : LINES != 0 ? 2u : 3u);
  Object object = fragment.object;
  Triangle triangle = fragment.triangle;
  vec2 weights = fragment.weights, alongX = fragment.alongX, alongY = fragment.alongY;
  Footprint footprint = fragment.footprint;
  Interpolants here = interpolate(triangle, weights);

#if DERIVATIVES
  beginLane(kPixel);
  shadeAt(vec2(pixel), object, here, footprint);
  int calls = derivativeCount;
  beginLane(kBelow);
  shadeAt(vec2(pixel) + vec2(0.0, 1.0), object, interpolate(triangle, weights + alongY), footprint);
  // A neighbour that takes another branch has its calls out of step, so the one opposite is used.
  if (derivativeCount != calls) sides.y = -1.0;
  // These runs know every first derivative, so a derivative of what depends on one is right too.
  beginLane(kRight);
  shadeAt(vec2(pixel) + vec2(1.0, 0.0), object, interpolate(triangle, weights + alongX), footprint);
  if (derivativeCount != calls) {
    sides.x = -1.0;
    beginLane(kRight);
    shadeAt(vec2(pixel) - vec2(1.0, 0.0), object, interpolate(triangle, weights - alongX), footprint);
  }
  beginLane(kBelow);
  shadeAt(vec2(pixel) + vec2(0.0, sides.y), object, interpolate(triangle, weights + alongY * sides.y), footprint);
  beginLane(kPixel);
#endif
  return shadeAt(vec2(pixel), object, here, footprint);
}

void main() {
  ivec2 pixel;
  Draw draw;
  if (!findVariantPixel(pixel, draw)) return;

  Surface surface = shadePixel(pixel, draw);
  vec2 gloss = surface.unlit ? kUnlitGloss : clamp(vec2(surface.roughness, surface.metallic), 0.0, 1.0);
  imageStore(albedo, pixel, vec4(encodeSrgb(surface.baseColor), surface.occlusion));
  imageStore(shading, pixel, vec4(encodeNormal(surface.normal), gloss));
  imageStore(emissive, pixel, vec4(clamp(surface.emissive * view.exposure, 0.0, 60000.0), 0.0));
}
