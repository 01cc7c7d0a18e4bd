// Samples a material's maps, for shade-material.glsl.

// Selects the map's UV set and applies its transform. `isPoint` is 1 for a point, and 0 for a derivative.
vec2 placeIn(Map map, vec4 uvs, float isPoint) {
  vec3 uv = vec3(uint(map.samplerAndSet) % 2u == 0u ? uvs.xy : uvs.zw, isPoint);
  return vec2(dot(map.toU, uv), dot(map.toV, uv));
}

#define SAMPLER_OF(image, map) \
  nonuniformEXT(sampler2DArray(bindlessTextures[nonuniformEXT(uint(image))], samplers[nonuniformEXT(uint(map.samplerAndSet) / 2u)]))

// Samples any image with the map's sampler. `uv` is transformed already. It is several times as fast as with gradients.
vec4 sampleMip(float image, Map map, vec2 uv, float mip) {
  return textureLod(SAMPLER_OF(image, map), vec3(uv, 0.0), mip);
}

// White if the material has no such map.
vec4 sampleMap(Map map, Footprint at) {
  vec4 texel = vec4(1.0);
#if DEPTH_ONLY
  float width = 1.0;
#else
  float width = view.mapFootprint;
#endif
  if (map.slot >= 0.0)
    texel = textureGrad(SAMPLER_OF(map.slot, map), vec3(placeIn(map, at.uvs, 1.0), 0.0),
                        placeIn(map, at.alongX, 0.0) * width, placeIn(map, at.alongY, 0.0) * width);
  return texel;
}

// The base colour's or the emission's map. If it is the texture whose alpha the material heeds, invisible texels get
// no weight.
vec4 sampleColorMap(uint material, int which, Footprint at) {
  Map map = materials[material].maps[which];
  float premultiplied = materials[material].premultipliedSlot;
  bool isWeighted = premultiplied >= 0.0 && map.slot == materials[material].maps[kBaseColorMap].slot;
  Map sampled = map;
  if (isWeighted) sampled.slot = premultiplied;
  vec4 texel = sampleMap(sampled, at);
  if (isWeighted) {
    // Where alpha rounds to 0, a lone texel may still pass the alpha test, or a surface function show it.
    if (texel.a > 0.0) texel.rgb = min(texel.rgb / texel.a, 1.0);
    else texel.rgb = sampleMip(map.slot, map, placeIn(map, at.uvs, 1.0), 0.0).rgb;
  }
  return texel;
}

// The directions of a map's right and up about `normal`, which faces the viewer. Zero if it has none.
mat2x3 tangentFrameOf(Map map, Footprint at, vec3 normal) {
  float side = gl_FrontFacing ? offsetAndHand.w : -offsetAndHand.w;
  vec3 tangent = worldTangent.xyz;
  vec3 bitangent = cross(normal, tangent) * worldTangent.w * offsetAndHand.w * side;
  float area = map.toU.x * map.toV.y - map.toU.y * map.toV.x;
  if (tangent == vec3(0.0)) {
    vec2 uvX = placeIn(map, at.alongX, 0.0), uvY = placeIn(map, at.alongY, 0.0);
    float winding = sign(uvX.x * uvY.y - uvX.y * uvY.x);
    tangent = (at.stepX * uvY.y - at.stepY * uvX.y) * winding;
    // The bitangent points up the image, along -v.
    bitangent = (at.stepX * uvY.x - at.stepY * uvX.x) * winding;
  } else if (area != 0.0) {
    // The mesh's frame is that of its own UVs, so it takes the inverse of the map's transform.
    vec3 right = (tangent * map.toV.y + bitangent * map.toV.x) * sign(area);
    bitangent = (tangent * map.toU.y + bitangent * map.toU.x) * sign(area);
    tangent = right;
  }
  tangent = unitOrZero(tangent - normal * dot(normal, tangent));
  vec3 across = cross(normal, tangent);
  return mat2x3(tangent * side, across * (sign(dot(across, bitangent)) * side));
}

// Normal mapping, by a texel of the map. With no valid tangent frame, returns `normal`.
vec3 bendNormal(Map map, vec3 texel, float scale, Footprint at, vec3 normal) {
  mat2x3 frame = tangentFrameOf(map, at, normal);
  vec3 local = texel * 2.0 - 1.0;
  // A map of two channels, such as BC5, leaves z out. No other has a normal that points into the surface.
  if (texel.z < 0.02) local.z = sqrt(max(1.0 - dot(local.xy, local.xy), 0.0));
  vec3 bent = unitOrZero(frame * (local.xy * scale) + local.z * normal);
  return frame[0] == vec3(0.0) || bent == vec3(0.0) ? normal : bent;
}
