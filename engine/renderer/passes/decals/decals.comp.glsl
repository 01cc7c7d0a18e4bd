// Deferred decals: Kim, "Screen Space Decals in Warhammer 40,000: Space Marine", 2012. A workgroup culls them against
// its tile, as tiled shading culls lights, and blends them in order. Shader model 5.1 cannot read the G-buffer's formats
// as storage, so it writes a new G-buffer.
#include <frameplan/effect-records.glsl>
#include <frameplan/g-buffer.glsl>
#include "../raster/draw-table.glsl"

const uint kTile = 16u, kMaxDecals = 1024u;
layout(local_size_x = kTile, local_size_y = kTile) in;
layout(push_constant) uniform Constants {
  uint decalCount;
  uint layers;
};

// As decal-options.ts describes.
struct Decal {
  Anchor anchor;
  // With `toY` and `toZ`, the rows of the matrix into its box, which is from -0.5 to 0.5.
  vec3 toX;
  float radius;
  vec3 toY;
  float fullCosine;
  vec3 toZ;
  float lastCosine;
  vec3 baseColor;
  float opacity;
  vec3 emissive;
  float normalScale;
  float hasColor;
  float metallic;
  // Negative if the surface keeps its own.
  float roughness;
  float unused;
  vec2 baseColorMap;
  vec2 metallicRoughnessMap;
  vec2 normalMap;
  vec2 emissiveMap;
};

readonly buffer Decals { Decal decals[]; };
// Of object-layers.ts.
readonly buffer ObjectLayers { uint objectLayers[]; };
uniform texture2D pickMap;
uniform utexture2D drawIndices;
layout(rgba8) uniform writeonly image2D albedo;
layout(rgba16f) uniform writeonly image2D shading;
layout(r11f_g11f_b10f) uniform writeonly image2D emissive;

// Atomics only set bits and widen the range, so their order does not matter.
shared uint inTile[kMaxDecals / 32u];
shared uint nearestDepth, farthestDepth;

void cullDecals() {
  vec2 corner = vec2(gl_WorkGroupID.xy * kTile);
  float near = distanceAt(uintBitsToFloat(nearestDepth)), far = distanceAt(uintBitsToFloat(farthestDepth));
  vec3 a = viewPointOf(corner, near), b = viewPointOf(corner + kTile, near), c = viewPointOf(corner, far), d = viewPointOf(corner + kTile, far);
  vec3 low = min(min(a, b), min(c, d)), high = max(max(a, b), max(c, d));
  for (uint index = gl_LocalInvocationIndex; index < decalCount; index += kTile * kTile) {
    vec3 centre = worldToView(positionOf(decals[index].anchor));
    bool touches = distance(centre, clamp(centre, low, high)) <= decals[index].radius;
    if (touches && (layersOf(decals[index].anchor) & layers) != 0u) atomicOr(inTile[index / 32u], 1u << index % 32u);
  }
}

uint layersAt(ivec2 pixel) {
  uint object = uint(texelFetch(pickMap, pixel, 0).x) - 1u, cell = object / 256u;
  return objectLayers[objectLayers[cell * 2u] + objectLayers[cell * 2u + 1u] * (object % 256u)];
}

// A pixel's point on its surface, and the steps in that plane to the next pixels, which choose the mips.
struct Receiver {
  vec3 position;
  vec3 normal;
  mat2x3 steps;
  uint layers;
};

Receiver receiverAt(ivec2 pixel, float depth, vec3 normal) {
  vec3 position = viewToWorld(viewPointAt(pixel, depth)), ray = normalize(worldSightTo(position));
  float metres = pixelMetresAt(distanceAt(depth)), facing = min(dot(ray, normal), -0.05);
  vec3 right = view.viewToWorld[0].xyz * metres, up = view.viewToWorld[1].xyz * metres;
  return Receiver(position, normal, mat2x3(right - ray * (dot(right, normal) / facing), up - ray * (dot(up, normal) / facing)), layersAt(pixel));
}

// White if there is no such picture.
vec4 samplePicture(vec2 picture, vec2 uv, mat2 steps) {
  vec4 texel = vec4(1.0);
  if (picture.x >= 0.0) texel = textureGrad(PICTURE(picture), vec3(uv, 0.0), steps[0], steps[1]);
  return texel;
}

vec3 alongSurface(vec3 direction, vec3 normal) {
  direction = normalize(direction);
  direction -= normal * dot(direction, normal);
  return direction / max(length(direction), 1e-4);
}

// Returns whether it marks the surface.
bool applyDecal(Decal decal, Receiver at, inout Surface surface) {
  mat3 rows = mat3(decal.toX, decal.toY, decal.toZ);
  vec3 inBox = (at.position - positionOf(decal.anchor)) * rows;
  float cosine = dot(at.normal, normalize(decal.toZ));
  if (any(greaterThan(abs(inBox), vec3(0.5))) || cosine < decal.lastCosine || (layersOf(decal.anchor) & at.layers) == 0u) return false;
  float turned = min((cosine - decal.lastCosine + 1e-4) / (decal.fullCosine - decal.lastCosine + 1e-4), 1.0);
  // It also fades towards the box's ends, which would otherwise cut a line across a slope.
  float strength = decal.opacity * smoothstep(0.0, 1.0, turned) * (1.0 - smoothstep(0.35, 0.5, abs(inBox.z)));

  vec2 uv = inBox.xy * vec2(1.0, -1.0) + 0.5;
  mat2 steps = mat2((at.steps[0] * rows).xy * vec2(1.0, -1.0), (at.steps[1] * rows).xy * vec2(1.0, -1.0));
  vec4 color = samplePicture(decal.baseColorMap, uv, steps) * strength;
  if (color.a <= 0.0) return false;
  vec4 gloss = samplePicture(decal.metallicRoughnessMap, uv, steps);
  float covered = color.a * decal.hasColor;
  surface.baseColor = surface.baseColor * (1.0 - covered) + decal.baseColor * color.rgb;
  surface.metallic = mix(surface.metallic, decal.metallic * gloss.b, covered);
  surface.emissive = surface.emissive * (1.0 - covered) + decal.emissive * samplePicture(decal.emissiveMap, uv, steps).rgb * color.a;
  if (decal.roughness >= 0.0) surface.roughness = mix(surface.roughness, decal.roughness * gloss.g, color.a);
  if (decal.normalMap.x >= 0.0) {
    // z is rebuilt, since a map of two channels has none.
    vec2 tilt = samplePicture(decal.normalMap, uv, steps).xy * 2.0 - 1.0;
    vec2 slope = tilt * (decal.normalScale * color.a * inversesqrt(max(1.0 - dot(tilt, tilt), 0.01)));
    surface.normal = normalize(surface.normal + alongSurface(decal.toX, surface.normal) * slope.x + alongSurface(decal.toY, surface.normal) * slope.y);
  }
  return true;
}

void main() {
  uint thread = gl_LocalInvocationIndex;
  if (thread < kMaxDecals / 32u) inTile[thread] = 0u;
  if (thread == 0u) {
    nearestDepth = 0u;
    farthestDepth = 0xffffffffu;
  }
  barrier();

  ivec2 pixel = clampToPicture(ivec2(gl_GlobalInvocationID.xy));
  float depth = loadDepth(pixel);
  bool hasSurface = depth > 0.0 && texelFetch(pickMap, pixel, 0).x > 0.0;
  // Sensor and debug views draw these as opaque.
  if (hasSurface) hasSurface = (loadDraw(texelFetch(drawIndices, pixel, 0).r).flags & (kBlended | kTransmissive)) == 0u;
  if (hasSurface) {
    atomicMax(nearestDepth, floatBitsToUint(depth));
    atomicMin(farthestDepth, floatBitsToUint(depth));
  }
  barrier();
  if (nearestDepth != 0u) cullDecals();
  barrier();
  if (pixel != ivec2(gl_GlobalInvocationID.xy)) return;

  vec4 newAlbedo = texelFetch(gBufferAlbedo, pixel, 0), newShading = texelFetch(gBufferNormal, pixel, 0), newEmissive = texelFetch(gBufferEmissive, pixel, 0);
  uint words = (decalCount + 31u) / 32u, firstWord = 0u;
  while (firstWord < words && inTile[firstWord] == 0u) firstWord++;
  if (hasSurface && firstWord < words) {
    Surface surface = loadSurface(pixel);
    Receiver receiver = receiverAt(pixel, depth, surface.normal);
    bool isMarked = false;
    for (uint word = firstWord; word < words; word++) {
      for (uint bits = inTile[word]; bits != 0u; bits &= bits - 1u)
        if (applyDecal(decals[word * 32u + uint(findLSB(bits))], receiver, surface)) isMarked = true;
    }
    if (isMarked) {
      newAlbedo.rgb = encodeSrgb(surface.baseColor);
      newShading = vec4(encodeNormal(surface.normal), surface.unlit ? kUnlitGloss : vec2(surface.roughness, surface.metallic));
      newEmissive.rgb = min(surface.emissive * view.exposure, 60000.0);
    }
  }
  imageStore(albedo, pixel, newAlbedo);
  imageStore(shading, pixel, newShading);
  imageStore(emissive, pixel, newEmissive);
}
