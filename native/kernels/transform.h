#pragma once

#include <array>

#include "kernels/world.h"

namespace frameplan::kernels {

// Up to a cell of a group's rows, and the cell of the world that they go to.
struct Span {
  uint32_t firstRow;
  uint32_t count;
  uint32_t cell;
  // Which of the group's parts, or which of its lights.
  uint32_t item;
};

struct Placements {
  std::array<double, 3> origin;
  std::span<const double> position;
  std::span<const float> rotation;
  std::span<const uint32_t> alive;
  std::span<const uint32_t> visible;
  std::span<const uint32_t> layers;
};

struct ObjectRows : Placements {
  std::span<const float> scale;
  // Where there is one, it stands in for rotation and scale.
  std::span<const float> basis;
  std::span<const float> tint;
  std::span<const float> data;
  std::span<const uint32_t> mesh;
  std::span<const uint32_t> material;
  // Where there are any, they stand in for mesh and material.
  std::span<const double> parts;
};

struct LightRows : Placements {
  std::span<const float> color;
  std::span<const float> shapes;
  // Otherwise all rows share the shapes.
  bool hasShapeForEachRow;
};

// Neither table is empty. Row 0 is no mesh, and the default material.
struct Library {
  std::span<const uint32_t> meshIds;
  std::span<const float> meshSphere;
  std::span<const uint32_t> meshPose;
  std::span<const uint32_t> materialIds;
};

// Updates the world's cell, and fills `records` with the whole cell as the GPU holds it.
void transformObjects(const ObjectRows& rows, const Library& library, const Span& span, const WorldObjects& world,
                      std::span<float> records);

void transformLights(const LightRows& rows, const Span& span, const WorldLights& world);

}  // namespace frameplan::kernels
