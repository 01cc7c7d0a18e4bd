// Evaluates a material at one point, from the varyings.
#include <frameplan/periodic.glsl>
#include <frameplan/scene.glsl>
#include <frameplan/surface.glsl>
#include <frameplan/view.glsl>

// For surface functions: each coordinate of the shaded point from 0 up to `period`, as precise far from the world's
// origin as near it.
vec3 worldPositionModulo(float period);

#include <surface>
#include "varyings.glsl"

vec3 worldPositionModulo(float period) {
  return frameplanPlaceModulo(worldPosition, period);
}

// Both UV sets, and how they and the position change from one pixel to the next.
struct Footprint {
  vec4 uvs;
  vec4 alongX;
  vec4 alongY;
  vec3 stepX;
  vec3 stepY;
};

#if DETAILED
#include "maps.glsl"
#endif
#ifdef ALPHA_TEST
#include "alpha-test.glsl"
#endif

vec3 samplePage(float page, Footprint at) {
  vec3 color = vec3(1.0);
  if (page >= 0.0) {
    uint slot = uint(page);
    color = textureGrad(nonuniformEXT(sampler2DArray(bindlessTextures[nonuniformEXT(slot)], ANISOTROPIC_CLAMP)),
                        vec3(at.uvs.xy, 0.0), at.alongX.xy, at.alongY.xy).rgb;
  }
  return color;
}

#if DETAILED
void addDetail(uint index, Footprint at, inout Surface surface) {
  vec4 color = sampleColorMap(index, kBaseColorMap, at);
#ifdef ALPHA_TEST
  color.a = alphaToTest(materials[index].maps[kBaseColorMap], materials[index].sharesSlot, at);
#endif
  surface.baseColor *= color.rgb;
  surface.opacity *= color.a;
  surface.unlit = materials[index].unlit != 0.0;
  if (worldNormal == vec3(0.0)) {
#if LINES || POINTS
    surface.unlit = true;
#else
    // The flat normal. Screen y points down, so this order faces the viewer.
    vec3 face = unitOrZero(cross(unitOrZero(at.stepY), unitOrZero(at.stepX)));
    if (face != vec3(0.0)) surface.normal = face;
#endif
  }

#if !DEPTH_ONLY
  vec4 shading = sampleMap(materials[index].maps[kMetallicRoughnessMap], at);
  surface.roughness *= shading.g;
  surface.metallic *= shading.b;
  surface.emissive *= sampleColorMap(index, kEmissiveMap, at).rgb;
  surface.occlusion = mix(1.0, sampleMap(materials[index].maps[kOcclusionMap], at).r, materials[index].occlusionStrength);
  Map normalMap = materials[index].maps[kNormalMap];
  float side = gl_FrontFacing ? offsetAndHand.w : -offsetAndHand.w;
  if (normalMap.slot >= 0.0)
    surface.normal = bendNormal(normalMap, materials[index].normalScale, at, surface.normal, side);
#endif
}
#endif

Surface shadeMaterial(Footprint at) {
  uint index = uint(materialIndex);
  vec3 filterColor = objectTint;
#if !DEPTH_ONLY
  filterColor *= samplePage(materials[index].page, at);
#endif
  vec3 toEye = -worldSightTo(worldPosition);
  // One flip handles both back faces and mirrored objects. A scale of 0 can make the normal zero.
  vec3 normal = worldNormal == vec3(0.0) ? toEye : gl_FrontFacing ? worldNormal : -worldNormal;

  Surface surface;
  surface.baseColor = materials[index].baseColor * vertexColor.rgb * filterColor;
  surface.normal = normalize(normal);
  surface.roughness = materials[index].roughness;
  surface.metallic = materials[index].metallic;
  surface.emissive = materials[index].emissive * filterColor;
  surface.opacity = materials[index].opacity * vertexColor.a;
  surface.occlusion = 1.0;
  surface.unlit = false;
#if DETAILED
  addDetail(index, at, surface);
#endif
  shadeSurface(SurfacePoint(view.origin + worldPosition, localPosition, localNormal, at.uvs.xy, vertexColor, objectTint,
                            objectData, view.time, toEye), surface);
  return surface;
}
