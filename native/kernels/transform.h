#pragma once

#include <array>

#include "kernels/world.h"

namespace frameplan::kernels {

// The last part of a record that has changed. The parts before it are sent too. Also in engine/gpu/kernels.ts.
enum class Change : uint32_t { kPosition, kRotation, kScale, kEverything };

// A range of a group's rows, at most one cell long, and the world cell that it is written to.
struct Span {
  uint32_t firstRow;
  uint32_t count;
  uint32_t cell;
  // The index of the group's part or light.
  uint32_t item;
  Change change;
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
  // If not empty, it replaces rotation and scale.
  std::span<const float> basis;
  std::span<const float> tint;
  std::span<const float> tintAlpha;
  std::span<const uint32_t> castShadow;
  std::span<const float> data;
  std::span<const uint32_t> mesh;
  std::span<const uint32_t> material;
  // If not empty, the parts replace mesh and material.
  std::span<const double> parts;
};

struct LightRows : Placements {
  std::span<const float> color;
  std::span<const float> shapes;
  // If false, all rows share the shapes.
  bool hasShapeForEachRow;
};

// Neither table is empty. Mesh row 0 draws nothing, and material row 0 is the default material.
struct Library {
  std::span<const uint32_t> meshIds;
  std::span<const float> meshSphere;
  std::span<const uint32_t> meshPose;
  std::span<const uint32_t> materialIds;
};

// Updates the world's cells, and writes what changed of their records, one after another. Each cell's `sentWords` is
// the length of its own. `records` has room for a whole cell of kObjectWords a row for every span.
void transformObjects(const ObjectRows& rows, const Library& library, std::span<const Span> spans,
                      const WorldObjects& world, std::span<float> records);

void transformLights(const LightRows& rows, const Span& span, const WorldLights& world);

}  // namespace frameplan::kernels
