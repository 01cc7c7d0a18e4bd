void shadeSurface(SurfacePoint point, inout Surface surface) {
  vec2 at = point.localPosition.xy;
  surface.baseColor = vec3(dFdx(2.0 * at.x), fwidth(at.x + 2.0 * at.y), dFdx(at.x * at.x));
}
