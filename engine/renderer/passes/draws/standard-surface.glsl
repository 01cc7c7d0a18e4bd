void shadeSurface(SurfacePoint point, inout Surface surface) {}
