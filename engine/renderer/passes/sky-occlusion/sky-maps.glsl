// The shadow maps of 16 directions of the sky.
const uint kColumns = 4u, kViews = kColumns * kColumns;

uniform texture2D skyMaps;
readonly buffer SkyViews { mat4 matrices[]; };

// Any of the four texels may block it. With the usual filter, light would leak in at every corner of a room.
float seesSky(uint index, vec3 position) {
  float size = float(textureSize(skyMaps, 0).x / int(kColumns));
  vec3 clip = (matrices[index] * vec4(position, 1.0)).xyz;
  vec2 texel = vec2(index % kColumns, index / kColumns) * size + clamp((clip.xy * vec2(0.5, -0.5) + 0.5) * size, 1.0, size - 1.0);
  vec4 depths = textureGather(sampler2D(skyMaps, NEAREST_CLAMP), texel / (size * float(kColumns)));
  return step(max(max(depths.x, depths.y), max(depths.z, depths.w)), clip.z);
}
