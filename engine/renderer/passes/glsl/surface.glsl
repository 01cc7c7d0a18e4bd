// What a material's `void shadeSurface(SurfacePoint point, inout Surface surface)` works with.
struct SurfacePoint {
  vec3 worldPosition;
  // In the mesh's frame, times the object's scale, so in metres.
  vec3 localPosition;
  vec3 localNormal;
  vec2 uv;
  vec4 vertexColor;
  vec3 tint;
  vec2 data;
  float time;
  // From the point to the camera, in the world. Its length is the distance.
  vec3 toEye;
};

struct Surface {
  vec3 baseColor;
  // In the world.
  vec3 normal;
  float roughness;
  float metallic;
  // In nits.
  vec3 emissive;
  // It counts only if the material's alphaMode is mask or blend.
  float opacity;
  // How much of the environment's light reaches it.
  float occlusion;
  // It shows its base colour as it is.
  bool unlit;
};
