// What GLSL's texture type and functions stand for in a surface. resources/materials/surface-code.ts adds the prefix.

struct frameplan_sampler2D {
  // Its index in bindlessTextures times the count of samplers, plus its sampler's. Negative for none, which is white.
  float slots;
};

#define frameplanImage(map) bindlessTextures[nonuniformEXT(uint(map.slots) / uint(samplers.length()))]
#define frameplanSampled(map) nonuniformEXT(sampler2DArray(frameplanImage(map), samplers[nonuniformEXT(uint(map.slots) % uint(samplers.length()))]))

vec4 frameplan_textureLod(frameplan_sampler2D map, vec2 uv, float mip) {
  vec4 texel = vec4(1.0);
  if (map.slots >= 0.0) texel = textureLod(frameplanSampled(map), vec3(uv, 0.0), mip);
  return texel;
}

vec4 frameplan_textureGrad(frameplan_sampler2D map, vec2 uv, vec2 alongX, vec2 alongY) {
  vec4 texel = vec4(1.0);
  if (map.slots >= 0.0) texel = textureGrad(frameplanSampled(map), vec3(uv, 0.0), alongX, alongY);
  return texel;
}

// A vertex has no footprint, and reads the finest mip.
vec4 frameplan_texture(frameplan_sampler2D map, vec2 uv, float bias) {
#if defined(IS_FRAGMENT) || DERIVATIVES
  if (!frameplanIsVertex) {
#if DERIVATIVES
    vec4 gradients = gradientsOf(uv) * exp2(bias);
#else
    vec4 gradients = vec4(dFdx(uv), dFdy(uv)) * exp2(bias);
#endif
    return frameplan_textureGrad(map, uv, gradients.xy, gradients.zw);
  }
#endif
  return frameplan_textureLod(map, uv, 0.0);
}

vec4 frameplan_texture(frameplan_sampler2D map, vec2 uv) {
  return frameplan_texture(map, uv, 0.0);
}

ivec2 frameplan_textureSize(frameplan_sampler2D map, int mip) {
  ivec2 texels = ivec2(1);
  if (map.slots >= 0.0) texels = textureSize(frameplanImage(map), mip).xy;
  return texels;
}

// A texel outside the picture is undefined in Vulkan, so it is clamped.
vec4 frameplan_texelFetch(frameplan_sampler2D map, ivec2 place, int mip) {
  vec4 texel = vec4(1.0);
  if (map.slots >= 0.0) texel = texelFetch(frameplanImage(map), ivec3(clamp(place, ivec2(0), frameplan_textureSize(map, mip) - 1), 0), mip);
  return texel;
}
