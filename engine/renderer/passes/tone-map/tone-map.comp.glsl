// Adds bloom and rain, tone maps with Khronos PBR Neutral, AgX or ACES (cited below), encodes to sRGB and dithers.
#include <frameplan/color.glsl>
#include <frameplan/sampling.glsl>
#include "../anti-aliasing/coverage.glsl"
#include "../anti-aliasing/traits.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
uniform texture2D color;
uniform texture2D bloom;
uniform texture2D rain;
#if PRECISE
layout(rgba32f) uniform writeonly image2D picture;
#else
layout(rgba8) uniform writeonly image2D picture;
#endif
layout(push_constant) uniform Constants {
  // The colour behind pixels that are not fully covered. Its alpha is 0 for a transparent background.
  vec4 background;
  float bloomShare;
  float rainShare;
  // An index into `toneCurves`, or 0 for no tone mapping.
  int curve;
  float dither;
  uint hasTraits;
};

// Khronos PBR Neutral: Khronos Group, "PBR Neutral Tone Mapper", 2024. It preserves base colours, and compresses only
// highlights.
vec3 neutral(vec3 linear, bool hasToe) {
  const float kKnee = 0.76;
  float least = hasToe ? min(min(linear.r, min(linear.g, linear.b)), 0.08) : 0.0;
  vec3 lowered = linear - (least - 6.25 * least * least);
  float peak = max(lowered.r, max(lowered.g, lowered.b));
  if (peak <= kKnee) return lowered;
  float rolled = 1.0 - (1.0 - kKnee) * (1.0 - kKnee) / (peak + 1.0 - 2.0 * kKnee);
  return mix(vec3(rolled), lowered * (rolled / peak), 1.0 / (1.0 + 0.15 * (peak - rolled)));
}

// AgX (Sobotka, 2022), with the polynomial fit from Wrensch, "Minimal AgX Implementation", 2023. It is a sigmoid over
// 16.5 stops, in inset primaries so that bright colours desaturate to white as on film.
vec3 agx(vec3 linear) {
  const mat3 kInset = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
  const mat3 kOutset = mat3(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.099030, -0.098961, 1.151074);
  vec3 x = clamp((log2(max(kInset * linear, 1e-6)) + 12.47393) / 16.5, 0.0, 1.0);
  vec3 shown = -0.00232 + x * (0.1191 + x * (0.4298 + x * (-6.868 + x * (31.96 + x * (-40.14 + x * 15.5)))));
  // AgX's "punchy" look: more contrast and saturation.
  shown = pow(max(shown, 0.0), vec3(1.35));
  shown = mix(vec3(luminanceOf(shown)), shown, 1.4);
  return pow(max(kOutset * shown, 0.0), vec3(2.2));
}

// The reference rendering and sRGB output transforms of ACES 1.0, by Stephen Hill's fit in Pettineo's "Baking Lab", 2016.
vec3 aces(vec3 linear) {
  const mat3 kToRendering = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
  const mat3 kToDisplay = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  // ACES shows middle grey at a tenth of white. This is the gain that three.js gives it, so pictures match.
  vec3 x = kToRendering * linear / 0.6;
  return clamp(kToDisplay * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081)), 0.0, 1.0);
}

// Unlit colours bypass the gain and the curve, by their share of the light.
vec3 toneMapped(vec3 linear, float unlitShare) {
  vec3 lit = linear * view.exposureGain;
  return mix(curve == 0 ? min(lit, 1.0) : curve <= 2 ? neutral(lit, curve == 1) : curve == 3 ? agx(lit) : aces(lit), min(linear, 1.0), unlitShare);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(picture)))) return;
  vec4 glow = textureLod(sampler2D(bloom, LINEAR_CLAMP), (vec2(pixel) + 0.5) / vec2(imageSize(picture)), 0.0);
  vec3 inFront = glow.rgb * bloomShare + texelFetch(rain, pixel, 0).rgb * rainShare;
  vec4 own = texelFetch(color, pixel, 0);
  vec2 shares = loadTraits(pixel, hasTraits != 0u).xy;
  bool isTransparent = background.a == 0.0;
  // No glow shows on a transparent background, so a surface keeps what it would have spread there.
  own.rgb *= 1.0 - bloomShare * (isTransparent ? min(glow.a, 1.0) : 1.0);
  float coverage = isCovered(own.a) ? clamp(round(own.a * 255.0), 1.0, 255.0) / 255.0 : 0.0;
  // Additive light lies over the whole pixel, and the rest comes from the part that is covered.
  vec3 added = own.rgb * shares.y;
  vec3 shown = toneMapped((own.rgb - added) / (coverage > 0.0 ? own.a : 1.0) + added + inFront, shares.x);
  float alpha = 1.0;
  if (coverage < 1.0 && isTransparent) {
    // It takes the least alpha that can carry it, so that over black it looks as it should.
    vec3 light = shares.y > 0.0 ? clamp(toneMapped(added, shares.x), 0.0, 1.0) : vec3(0.0);
    alpha = mix(max(light.r, max(light.g, light.b)), 1.0, coverage);
    shown = alpha > 0.5 / 255.0 ? mix(light, shown, coverage) / alpha : vec3(0.0);
  } else if (coverage < 1.0) {
    float unlitShare = shares.x * luminanceOf(added) / max(luminanceOf(added + inFront), 1e-9);
    shown = mix(background.rgb + (coverage > 0.0 ? toneMapped(added + inFront, unlitShare) : shown), shown, coverage);
  }
  vec3 encoded = encodeSrgb(shown);
#if PRECISE
  imageStore(picture, pixel, clamp(vec4(encoded, alpha), 0.0, 1.0));
#else
  // Triangular dither hides banding. It fades out at black, at white and on a plain background, so those stay exact.
  vec2 noise = randomsOf(uvec3(pixel, 0u)).xy;
  vec3 amount = min(vec3(coverage * dither / 255.0), min(encoded, 1.0 - encoded));
  imageStore(picture, pixel, vec4(encoded + (noise.x - noise.y) * amount, alpha));
#endif
}
