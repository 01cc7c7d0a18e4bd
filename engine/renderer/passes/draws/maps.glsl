// A material's five maps, for shade-material.glsl.
const int kBaseColorMap = 0, kMetallicRoughnessMap = 1, kNormalMap = 2, kOcclusionMap = 3, kEmissiveMap = 4;

// Selects the map's UV set and applies its transform. `isPoint` is 1 for a point, and 0 for a derivative.
vec2 placeIn(Map map, vec4 uvs, float isPoint) {
  vec3 uv = vec3(uint(map.samplerAndSet) % 2u == 0u ? uvs.xy : uvs.zw, isPoint);
  return vec2(dot(map.toU, uv), dot(map.toV, uv));
}

// White if the material has no such map.
vec4 sampleMap(Map map, Footprint at) {
  vec4 texel = vec4(1.0);
  if (map.slot >= 0.0) {
    uint slot = uint(map.slot), filtering = uint(map.samplerAndSet) / 2u;
    texel = textureGrad(nonuniformEXT(sampler2DArray(bindlessTextures[nonuniformEXT(slot)], samplers[nonuniformEXT(filtering)])),
                        vec3(placeIn(map, at.uvs, 1.0), 0.0), placeIn(map, at.alongX, 0.0), placeIn(map, at.alongY, 0.0));
  }
  return texel;
}

// Normal mapping. `normal` faces the viewer, and `side` is -1 on back faces. With no valid tangent frame, returns
// `normal`.
vec3 bendNormal(Map map, float scale, Footprint at, vec3 normal, float side) {
  vec3 tangent = worldTangent.xyz;
  vec3 bitangent = cross(normal, tangent) * worldTangent.w * offsetAndHand.w * side;
  if (tangent == vec3(0.0)) {
    vec2 uvX = placeIn(map, at.alongX, 0.0), uvY = placeIn(map, at.alongY, 0.0);
    float winding = sign(uvX.x * uvY.y - uvX.y * uvY.x);
    tangent = (at.stepX * uvY.y - at.stepY * uvX.y) * winding;
    // The bitangent points up the image, along -v.
    bitangent = (at.stepX * uvY.x - at.stepY * uvX.x) * winding;
  }
  tangent = unitOrZero(tangent - normal * dot(normal, tangent));
  vec3 across = cross(normal, tangent);
  vec3 bent = (sampleMap(map, at).xyz * 2.0 - 1.0) * vec3(scale * side, scale * side, 1.0);
  bent = unitOrZero(bent.x * tangent + bent.y * across * sign(dot(across, bitangent)) + bent.z * normal);
  return tangent == vec3(0.0) || bent == vec3(0.0) ? normal : bent;
}
