// Includes a material's surface, after all that it may use. It shares these names, hence their prefix.
#include <frameplan/periodic.glsl>
#include <frameplan/scene.glsl>
#include <frameplan/surface.glsl>
#include <frameplan/view.glsl>

// The point that is being shaded or displaced, relative to the view's origin.
vec3 frameplanPlace;
bool frameplanIsVertex = false;

// Each coordinate of that point from 0 up to `period`, as precise far from the world's origin as near it.
vec3 worldPositionModulo(float period) {
  return frameplanPlaceModulo(frameplanPlace, period);
}

// Every stage compiles the whole file. Where there are no pixels these have no bodies, so only a call that runs fails.
#if !defined(IS_FRAGMENT) && !DERIVATIVES
float notInDisplaceVertex(float derivative);
vec2 notInDisplaceVertex(vec2 derivative);
vec3 notInDisplaceVertex(vec3 derivative);
vec4 notInDisplaceVertex(vec4 derivative);
#define dFdx notInDisplaceVertex
#define dFdy notInDisplaceVertex
#define fwidth notInDisplaceVertex
#define dFdxFine notInDisplaceVertex
#define dFdyFine notInDisplaceVertex
#define fwidthFine notInDisplaceVertex
#define dFdxCoarse notInDisplaceVertex
#define dFdyCoarse notInDisplaceVertex
#define fwidthCoarse notInDisplaceVertex
#ifndef gl_FragCoord
#define gl_FragCoord notInDisplaceVertex(vec4(0.0))
#define gl_FrontFacing bool(notInDisplaceVertex(0.0))
#endif
#endif

#include "textures.glsl"

// For the code that resources/materials/surface-layout.ts generates.
#define frameplanRow(at) materials[uint(materials[frameplanMaterial].surfaceRows[at])]

// Whether the frame that is being evaluated came before a change at this version.
bool frameplanIsBefore(float changedAt) {
  return frameplanIsPrevious && (uint(view.version) - uint(changedAt) & 0xffffffu) < uint(view.framesSincePrevious);
}

#include <surface-uniforms>
#include <surface>
