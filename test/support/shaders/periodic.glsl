// The object's data holds the periods of time and of place.
void shadeSurface(SurfacePoint point, inout Surface surface) {
  surface.baseColor = vec3(sceneTimeModulo(point.data.x) / point.data.x, worldPositionModulo(point.data.y).xy / point.data.y);
}
