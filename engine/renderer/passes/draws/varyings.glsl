// Both stages include this, since D3D12 requires their varyings to match in order and type.
layout(location = 0) VARYING vec3 worldPosition;
// Transformed by the cofactor matrix, so mirroring flips it along with the winding. Zero if the mesh has no normals.
layout(location = 1) VARYING vec3 worldNormal;
layout(location = 2) VARYING vec3 localPosition;
layout(location = 3) VARYING vec3 localNormal;
// The offset to the point's position in the previous frame.
layout(location = 4) VARYING vec3 worldMotion;
layout(location = 5) VARYING vec2 surfaceUv;
layout(location = 6) VARYING vec4 vertexColor;
layout(location = 7) flat VARYING vec3 objectTint;
layout(location = 8) flat VARYING vec2 objectData;
// A float, because the HLSL compiler packs flat varyings together, and Wine gives a register one type.
layout(location = 9) flat VARYING float materialIndex;
// For the pick map: one more than the object's index.
layout(location = 10) flat VARYING float objectNumber;

#if DETAILED
// xyz is relative to the object's origin, for precise derivatives far from the world's. w is -1 if it is mirrored.
layout(location = 11) VARYING vec4 offsetAndHand;
layout(location = 12) VARYING vec4 worldTangent;
layout(location = 13) VARYING vec2 surfaceUv1;
#endif
