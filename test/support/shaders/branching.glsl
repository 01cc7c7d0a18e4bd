void shadeSurface(SurfacePoint point, inout Surface surface) {
  vec2 at = point.localPosition.xy;
  float unused = 0.0;
  if (at.x > 0.0 || at.y < 0.0) unused = fwidth(at.x);
  surface.baseColor = vec3(dFdx(2.0 * at.x + 5.0), -dFdy(3.0 * at.y + 7.0), unused * 1e-9);
}
