// Finds what a fragment shader would be given at a pixel of the visibility buffer.
#define VARYING(at)
#define FLAT(at)
bool isFront;
vec4 fragmentCoordinates;
#define gl_FrontFacing isFront
#define gl_FragCoord fragmentCoordinates

#include "../draws/shade-material.glsl"
#include "../draws/interpolants.glsl"
#include "../raster/fetch.glsl"
#include "barycentrics.glsl"

uniform utexture2D ids;

struct Triangle {
  Interpolants a, b, c;
};

Interpolants interpolate(Triangle t, vec2 weights) {
#define MIXED(field) INTERPOLATE(t.a.field, t.b.field, t.c.field, weights)
  return Interpolants(MIXED(offset), MIXED(worldNormal), MIXED(localPosition), MIXED(localNormal), MIXED(uvs), MIXED(color), MIXED(worldTangent));
}

Triangle fetchTriangle(Draw draw, Primitive primitive, Object object, out mat3 positions) {
  Mesh mesh = meshOf(draw);
  uvec4 slot = slotFor(mesh, primitive.object);
  const Interpolants kNone = Interpolants(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
  Triangle triangle = Triangle(kNone, kNone, kNone);
  positions = mat3(0.0);
  CORNER_LOOP for (uint corner = 0u; corner < 3u; corner++) {
    uint at = vertexAt(draw, primitive.index, corner);
    Vertex vertex = placeVertex(mesh, object, slot, at);
    positions = mat3(positions[1], positions[2], vertex.position);
    Interpolants own = interpolantsOf(object, inSheet(mesh, object, fetchAttributes(mesh, at)), vertex);
    // Shifting the corners along, as the positions are, gives two of them one offset on D3D12 under Wine.
    if (corner == 0u) triangle.a = own;
    if (corner == 1u) triangle.b = own;
    triangle.c = own;
  }
  return triangle;
}

struct Fragment {
  Object object;
  Triangle triangle;
  // Those of the second and third corners, and how they change from one pixel to the next.
  vec2 weights;
  vec2 alongX;
  vec2 alongY;
  // All but its UVs.
  Footprint footprint;
};

// It also sets `isFront`.
Fragment fragmentAt(ivec2 pixel, Draw draw, uint cornerCount) {
  Primitive primitive = primitiveOf(draw, texelFetch(ids, pixel, 0).r);
  Object object = loadObject(meshOf(draw), primitive.object);
  mat3 positions;
  Triangle triangle = fetchTriangle(draw, primitive, object, positions);
  Corners corners = cornersAround(pixel, object, positions[0], positions[1], positions[2]);
  isFront = cornerCount < 3u || ((draw.flags & kDoubleSided) != 0u ? isFrontFacing(corners) : (draw.flags & kMirrored) == 0u);

  vec2 exact = weightsAt(corners, cornerCount, vec2(0.0));
  vec2 alongX = weightsChange(corners, cornerCount, exact, vec2(1.0, 0.0)), alongY = weightsChange(corners, cornerCount, exact, vec2(0.0, 1.0));
#define CHANGE(field, by) ((triangle.b.field - triangle.a.field) * by.x + (triangle.c.field - triangle.a.field) * by.y)
  Footprint footprint = Footprint(vec4(0.0), CHANGE(uvs, alongX), CHANGE(uvs, alongY), CHANGE(offset, alongX), CHANGE(offset, alongY));
  return Fragment(object, triangle, insideWeights(exact), alongX, alongY, footprint);
}
