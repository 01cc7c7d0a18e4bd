// The parameter types of a material's `void shadeSurface(SurfacePoint point, inout Surface surface)`.
struct SurfacePoint {
  vec3 worldPosition;
  // In object space, times the object's scale, so in metres.
  vec3 localPosition;
  vec3 localNormal;
  vec2 uv;
  vec4 vertexColor;
  vec3 tint;
  vec2 data;
  float time;
  // From the point to the camera, in world space. Its length is the distance.
  vec3 toEye;
};

struct Surface {
  vec3 baseColor;
  // In world space.
  vec3 normal;
  float roughness;
  float metallic;
  // In nits.
  vec3 emissive;
  // Used only if the material's alphaMode is not opaque.
  float opacity;
  // Ambient occlusion: the fraction of the environment's light that reaches the surface.
  float occlusion;
  // Outputs the base colour with no lighting.
  bool unlit;
};

// The parameter types of `void displaceVertex(VertexPoint point, inout Displacement vertex)`. A point's fields are a
// SurfacePoint's, before it is displaced.
struct VertexPoint {
  vec3 worldPosition;
  vec3 localPosition;
  vec3 localNormal;
  vec2 uv;
  vec4 vertexColor;
  vec3 tint;
  vec2 data;
  float time;
  // The object's origin, in world space.
  vec3 objectPosition;
};

struct Displacement {
  // In metres, along the world's axes. It starts at zero.
  vec3 offset;
  // In world space. Zero gives flat triangles.
  vec3 normal;
};
