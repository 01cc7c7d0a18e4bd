// Integer arithmetic, so that every driver draws the same. Gives four numbers from 0 to 1.
vec4 dice(vec2 cell) {
  uvec2 key = uvec2(ivec2(floor(cell)));
  uint bits = key.x * 0x9e3779b1u + key.y * 0x85ebca77u;
  bits = (bits ^ (bits >> 16)) * 0x7feb352du;
  bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
  return vec4((uvec4(bits ^ (bits >> 16)) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}

// Four channels from -1 to 1. They fade to 0 where a pixel is too large to show them.
vec4 noise(vec2 point) {
  vec2 share = smoothstep(0.0, 1.0, fract(point));
  vec4 below = mix(dice(point), dice(point + vec2(1, 0)), share.x);
  vec4 above = mix(dice(point + vec2(0, 1)), dice(point + vec2(1, 1)), share.x);
  return (2.0 * mix(below, above, share.y) - 1.0) * (1.0 - smoothstep(0.7, 2.5, length(fwidth(point))));
}

// Metres across the face that a point is on.
vec2 planar(SurfacePoint point) {
  vec3 facing = abs(point.localNormal);
  vec3 at = point.localPosition;
  return facing.y > max(facing.x, facing.z) ? at.xz : facing.x > facing.z ? at.zy : at.xy;
}
