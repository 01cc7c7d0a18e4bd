#pragma once

#include <string>
#include <utility>
#include <vector>

#include "native-window.h"

struct GLFWwindow;

namespace frameplan::window {

struct Size {
  int width = 0;
  int height = 0;
};

struct Area {
  int x = 0;
  int y = 0;
  Size size;
};

struct Event {
  // "press" or "release", with GLFW's number for a key or a mouse button (the ranges do not overlap) as the code;
  // "text", with a code point; "move", to x and y; or "wheel", by x and y.
  const char* type = "";
  int code = 0;
  double x = 0;
  double y = 0;
};

// GLFW requires one thread for everything in this file. Failures throw std::runtime_error with GLFW's message.

// Connects to the display, and returns the size of the primary monitor's work area, or 0 by 0 if it is unknown.
Size workArea();

class Window {
 public:
  // In pixels.
  Window(Size size, const std::string& title);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] NativeWindowLink link() const { return native_; }
  [[nodiscard]] bool hasSwapChain() const { return native_.use_count() > 1; }

  // Pumps the thread's messages, and returns this window's events since the last call.
  std::vector<Event> poll();
  // In pixels, whatever the monitor's scale, and 0 by 0 while minimised.
  [[nodiscard]] Size size() const { return minimized_ ? Size{} : size_; }
  // The monitor's scale, such as 1.5 for 150%.
  [[nodiscard]] float pixelRatio() const;
  [[nodiscard]] bool closeRequested() const;

  void setTitle(const std::string& title);
  // Hides the cursor, and lets it move without bounds for as long as the window has the focus.
  void setPointerLock(bool locked);
  // Covers the monitor that the window is on, without changing its video mode.
  void setFullscreen(bool fullscreen);

 private:
  // Calls `change` with the Window, unless that has been garbage-collected.
  template <class Change>
  static void notify(GLFWwindow* window, Change change);
  static void record(GLFWwindow* window, const Event& event);
  void listen();

  GLFWwindow* window_ = nullptr;
  std::shared_ptr<const NativeWindow> native_;
  std::vector<Event> events_;
  // Cached from events, because a query would make each frame wait for the X server.
  Size size_;
  bool minimized_ = false;
  Area beforeFullscreen_;
};

}  // namespace frameplan::window
