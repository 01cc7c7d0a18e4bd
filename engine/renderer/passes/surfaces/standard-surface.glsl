void frameplanLoadUniforms(uint material) {}
void shadeSurface(SurfacePoint point, inout Surface surface) {}
