// Evaluates a material at one point, from the varyings.
#include "../surfaces/surface-function.glsl"
#include "varyings.glsl"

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

// The mesh's own normal, on the viewer's side.
vec3 meshNormalAt(Footprint at, vec3 toEye) {
  // One flip handles both back faces and mirrored objects.
  vec3 normal = gl_FrontFacing ? worldNormal : -worldNormal;
#if DETAILED && !(LINES || POINTS)
  // The flat normal. Screen y points down, so this order faces the viewer.
  if (normal == vec3(0.0)) normal = unitOrZero(cross(unitOrZero(at.stepY), unitOrZero(at.stepX)));
#endif
  // A scale of 0 can make it zero.
  return normalize(normal == vec3(0.0) ? toEye : normal);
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
#if LINES || POINTS
  if (worldNormal == vec3(0.0)) surface.unlit = true;
#endif

#if !DEPTH_ONLY
  vec4 shading = sampleMap(materials[index].maps[kMetallicRoughnessMap], at);
  if (materials[index].hasGlossiness != 0.0) {
    surface.roughness = mix(1.0, surface.roughness, shading.a);
  } else {
    surface.roughness *= shading.g;
    surface.metallic *= shading.b;
  }
  surface.emissive *= sampleColorMap(index, kEmissiveMap, at).rgb;
  surface.occlusion = mix(1.0, sampleMap(materials[index].maps[kOcclusionMap], at).r, materials[index].occlusionStrength);
  Map normalMap = materials[index].maps[kNormalMap];
  if (normalMap.slot >= 0.0)
    surface.normal = bendNormal(normalMap, sampleMap(normalMap, at).xyz, materials[index].normalScale, at, surface.normal);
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

  Surface surface;
  surface.baseColor = materials[index].baseColor * vertexColor.rgb * filterColor;
  surface.normal = meshNormalAt(at, toEye);
  surface.roughness = materials[index].roughness;
  surface.metallic = materials[index].metallic;
  surface.emissive = materials[index].emissive * filterColor;
  surface.opacity = materials[index].opacity * vertexColor.a;
  surface.occlusion = 1.0;
  surface.unlit = false;
#if DETAILED
  addDetail(index, at, surface);
#endif
  frameplanPlace = worldPosition;
  frameplanLoadUniforms(index);
  shadeSurface(SurfacePoint(view.origin + worldPosition, localPosition, localNormal, at.uvs.xy, vertexColor, objectTint,
                            objectData, view.time, toEye), surface);
  return surface;
}
