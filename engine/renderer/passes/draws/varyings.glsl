// What a material is given at one point. The file that includes this one defines VARYING and FLAT: as one stage's
// inputs or outputs, which D3D12 requires to match in order and type, or as nothing in a compute shader.
#include "vertex.glsl"

VARYING(0) vec3 worldPosition;
// Transformed by the cofactor matrix, so mirroring flips it along with the winding. Zero if the mesh has no normals.
VARYING(1) vec3 worldNormal;
VARYING(2) vec3 localPosition;
VARYING(3) vec3 localNormal;
// Both UV sets.
VARYING(4) vec4 surfaceUvs;
VARYING(5) vec4 vertexColor;
FLAT(6) vec3 objectTint;
FLAT(7) vec2 objectData;
// A float, because the HLSL compiler packs flat varyings together, and Wine gives a register one type.
FLAT(8) float materialIndex;

#if DETAILED
// xyz is relative to the object's origin, for precise derivatives far from the world's. w is -1 if it is mirrored.
VARYING(10) vec4 offsetAndHand;
VARYING(11) vec4 worldTangent;
#endif
