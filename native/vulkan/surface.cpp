#include "vulkan/surface.h"

#ifdef _WIN32
#include <windows.h>

#include <vulkan/vulkan_win32.h>
#else
// The only Xlib types that Vulkan's header needs, declared here so that a headless build needs no X11.
using Display = struct _XDisplay;
using Window = unsigned long;
using VisualID = unsigned long;
#include <vulkan/vulkan_xlib.h>
#endif

namespace frameplan::vulkan {
namespace {

#ifdef _WIN32
constexpr const char* kSystemExtension = VK_KHR_WIN32_SURFACE_EXTENSION_NAME;

VkResult createSurface(const Instance& instance, const NativeWindow& window, VkSurfaceKHR& surface) {
  const VkWin32SurfaceCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR,
                                         .hinstance = static_cast<HINSTANCE>(window.system),
                                         .hwnd = reinterpret_cast<HWND>(window.window)};
  const auto create = reinterpret_cast<PFN_vkCreateWin32SurfaceKHR>(instance.find("vkCreateWin32SurfaceKHR"));
  return create(instance.get(), &info, nullptr, &surface);
}
#else
constexpr const char* kSystemExtension = VK_KHR_XLIB_SURFACE_EXTENSION_NAME;

VkResult createSurface(const Instance& instance, const NativeWindow& window, VkSurfaceKHR& surface) {
  const VkXlibSurfaceCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
                                        .dpy = static_cast<Display*>(window.system),
                                        .window = window.window};
  const auto create = reinterpret_cast<PFN_vkCreateXlibSurfaceKHR>(instance.find("vkCreateXlibSurfaceKHR"));
  return create(instance.get(), &info, nullptr, &surface);
}
#endif

}  // namespace

const std::array<const char*, 2> Surface::kExtensions = {VK_KHR_SURFACE_EXTENSION_NAME, kSystemExtension};

Surface::Surface(const Instance& instance, const NativeWindow& window) : instance_(instance) {
  if (!instance.hasSurfaces()) throw Error(ErrorCode::kNoWindow, std::string("Vulkan lacks ") + kSystemExtension);
  check(createSurface(instance, window, surface_), "create a surface");
}

Surface::~Surface() { instance_.functions().vkDestroySurfaceKHR(instance_.get(), surface_, nullptr); }

}  // namespace frameplan::vulkan
