layout(location = 0) in vec3 place;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 light;

// Blended layers are not in the depth buffer. This holds the linear depth of the nearest, the transmittance of those in
// front of the first solid one, and that one's linear depth.
uniform texture2D cover;
layout(push_constant) uniform Constants { uint hasCover; };

float transmittance() {
  if (hasCover == 0u) return 1.0;
  vec3 layers = texelFetch(cover, ivec2(gl_FragCoord.xy), 0).xyz;
  return place.z < layers.x ? 1.0 : place.z < layers.z ? layers.y : 0.0;
}

float softDisc() {
  float disc = max(1.0 - dot(place.xy, place.xy), 0.0);
  return disc * disc;
}

#if RAIN
// A drop is too thin for a soft edge to show, so the hardware tests its depth.
vec4 shape() {
  return vec4(softDisc());
}
#else
#include <frameplan/effect-records.glsl>
layout(location = 2) in vec2 uv;
layout(location = 3) flat in vec3 pictureAndSoftness;
uniform texture2D gBufferDepth;

// Soft particles: Lorach, 2007. The depths were sampled with jitter, so four tests are filtered back to this pixel's
// centre, which keeps an occluder's edge smooth and in place.
float unoccluded() {
  vec2 texel = gl_FragCoord.xy - view.jitter + 0.5, corner = floor(texel);
  vec4 depths = textureGather(sampler2D(gBufferDepth, NEAREST_CLAMP), corner / view.size);
  vec4 gaps = vec4(distanceAt(depths.x), distanceAt(depths.y), distanceAt(depths.z), distanceAt(depths.w)) - place.z;
  vec4 shown = smoothstep(0.0, 1.0, gaps / pictureAndSoftness.z);
  vec2 rows = mix(shown.wx, shown.zy, texel.x - corner.x);
  return mix(rows.x, rows.y, texel.y - corner.y);
}

vec4 shape() {
  vec2 alongX = dFdx(uv), alongY = dFdy(uv);
  vec4 texel = vec4(softDisc());
  if (pictureAndSoftness.x >= 0.0) texel = textureGrad(PICTURE(pictureAndSoftness), vec3(uv, 0.0), alongX, alongY);
  return texel * unoccluded();
}
#endif

void main() {
  light = color * shape() * transmittance();
}
