// The kernels' view of engine/scene's columns. The binding checks their lengths. Their values are untrusted and may
// change during a call, so a kernel reads an index once and checks it before it is used.
#pragma once

#include <cstdint>
#include <span>

namespace frameplan::kernels {

// The box around a cell's spheres, as its lower and upper corners, then the largest and smallest radius.
inline constexpr size_t kBoundsWords = 8;
inline constexpr size_t kPlaneWords = 20;

struct WorldObjects {
  uint32_t cellCount;
  std::span<float> sphere;
  std::span<uint32_t> mesh;
  std::span<uint32_t> material;
  std::span<uint32_t> mirrored;
  std::span<uint32_t> layers;
  std::span<uint32_t> castShadow;
  // For each cell.
  std::span<float> bounds;
  std::span<float> sharedScale;
  std::span<uint32_t> count;
  std::span<uint32_t> hasPoses;
  std::span<uint32_t> isUniform;
  std::span<uint32_t> recordWords;
  std::span<uint32_t> sentWords;
};

struct WorldLights {
  uint32_t cellCount;
  std::span<float> record;
  std::span<uint32_t> layers;
  std::span<uint32_t> count;
};

// Each plane is an inward unit normal and a distance. A sphere with a NaN fails the test.
inline bool touchesSphere(std::span<const float, kPlaneWords> planes, float x, float y, float z, float radius) {
  bool touches = true;
  for (size_t at = 0; at < kPlaneWords; at += 4) {
    touches &= planes[at] * x + planes[at + 1] * y + planes[at + 2] * z + planes[at + 3] >= -radius;
  }
  return touches;
}

}  // namespace frameplan::kernels
