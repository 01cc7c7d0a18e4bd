// Lays the particles over the picture, and updates the shares of its light that are unlit and additive.
#include <frameplan/color.glsl>
#include <frameplan/image-pass.glsl>
#include "../anti-aliasing/traits.glsl"

uniform texture2D color;
uniform texture2D layer;
layout(rgba16f) uniform writeonly image2D newTraits;
layout(push_constant) uniform Constants { uint hasTraits; };

vec4 shadeTexel(ivec2 pixel) {
  vec4 front = min(texelFetch(layer, pixel, 0), 65000.0), back = texelFetch(color, pixel, 0) * (1.0 - front.a);
  vec4 own = loadTraits(pixel, hasTraits != 0u);
  if (front != vec4(0.0)) {
    float added = luminanceOf(front.rgb), kept = luminanceOf(back.rgb);
    // Light that is more than its alpha could carry is additive.
    own.xy = (own.xy * kept + vec2(0.0, max(added - front.a, 0.0))) / max(added + kept, 1e-9);
  }
  imageStore(newTraits, pixel, own);
  return front + back;
}
