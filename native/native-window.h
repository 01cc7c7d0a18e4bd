// The types that the window addon passes to the main addon. Neither links to the other, so they share only this.
#pragma once

#include <cstdint>
#include <memory>

namespace frameplan {

// The window is not destroyed while anything outside the window addon holds a reference to this.
struct NativeWindow {
  // Xlib's Display and Window, or Win32's HINSTANCE and HWND.
  void* system = nullptr;
  uintptr_t window = 0;
};

// JavaScript passes it as a Node-API external that points to this type, and cannot forge the external's type tag.
using NativeWindowLink = std::weak_ptr<const NativeWindow>;
inline constexpr uint64_t kNativeWindowTagLow = 0x7c1e52a9d04b4f36;
inline constexpr uint64_t kNativeWindowTagHigh = 0x9be3086f21c7d5a4;

}  // namespace frameplan
