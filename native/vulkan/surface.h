#pragma once

#include "vulkan/library.h"

namespace frameplan::vulkan {

// A window's VkSurfaceKHR. Only the driver calls the window system, so the addon does not link to it.
class Surface {
 public:
  static const std::array<const char*, 2> kExtensions;

  // Throws NO_WINDOW.
  Surface(const Instance& instance, const NativeWindow& window);
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  ~Surface();

  [[nodiscard]] VkSurfaceKHR get() const { return surface_; }

 private:
  const Instance& instance_;
  VkSurfaceKHR surface_ = VK_NULL_HANDLE;
};

}  // namespace frameplan::vulkan
