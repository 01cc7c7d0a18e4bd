// The alpha that a cut-out tests. Testing a mip's mean would thin out or fatten what is far away, so this gives the
// alpha of one texel in the footprint: the right share of them passes, at any cutoff. Which one is a matter of chance,
// as in Wyman and McGuire, "Hashed Alpha Testing", 2017, and anti-aliasing and shadow filters average the outcomes.

// Alpha this near to 0 is clear, and this near to 1 is solid. Also in alpha-mip.frag.glsl.
const float kHardMargin = 4.5 / 255.0;
const float kMaxAnisotropy = 8.0;

vec2 alphaNoise = vec2(0.5);

// Call it before shadeFragment. x has the slopes of interleaved gradient noise (Jimenez, "Next Generation Post Processing
// in Call of Duty: Advanced Warfare", 2014), which is even over the 3 x 3 pixels that anti-aliasing and shadows filter.
void setAlphaNoise(ivec2 pixel, uint phase, float offset) {
  uvec2 bits = uint(pixel.x) * uvec2(0x8e4329a0u, 0xc13fa9a9u) + uint(pixel.y) * uvec2(0x4f2b9a5du, 0x91e10da5u) +
               phase * uvec2(0x9e3779b9u, 0x6a09e667u);
  alphaNoise = fract(vec2(bits >> 16) / 65536.0 + offset);
}

float alphaToTest(Map map, float sharesSlot, Footprint at) {
  if (sharesSlot < 0.0) return sampleMap(map, at).a;
  uint slot = uint(map.slot);
  vec2 size = vec2(textureSize(bindlessTextures[nonuniformEXT(slot)], 0).xy);
  vec2 sides = vec2(length(placeIn(map, at.alongX, 0.0) * size), length(placeIn(map, at.alongY, 0.0) * size));
  float mip = log2(max(max(min(sides.x, sides.y), max(sides.x, sides.y) / kMaxAnisotropy), 1.0));
  vec2 uv = placeIn(map, at.uvs, 1.0), texel = floor(uv * size) + 0.5;
  // From bilinear, for smooth outlines up close, to one texel alone.
  float alpha = sampleMip(map.slot, map, mix(uv, texel / size, min(mip, 1.0)), 0.0).a;
  bool isSolid = alpha > 1.0 - kHardMargin;
  if (alphaNoise.y >= mip - 1.0 || (alpha >= kHardMargin && !isSolid)) return alpha;

  // Single texels are white noise. So clear and solid ones are dealt out again, in the same shares, by even noise,
  // which averages far sooner. Half the footprint keeps outlines crisp, and the shares start at the second mip.
  vec2 shares = sampleMip(sharesSlot, map, uv, mip - 2.0).xy;
  bool becomesSolid = alphaNoise.x * (shares.x + shares.y) < shares.y;
  return becomesSolid == isSolid || shares == vec2(0.0) ? alpha : becomesSolid ? 1.0 : 0.0;
}
