#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "native-window.h"
#include "window/window-thread.h"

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
  // "text", with a code point; "move", to x and y; "wheel", by x and y; or "lock", with 1 or 0.
  const char* type = "";
  int code = 0;
  double x = 0;
  double y = 0;
};

struct Gamepad {
  int index = 0;
  std::string name;
  // In GLFW's order, with a bit for each button.
  std::array<float, 6> axes{};
  unsigned buttons = 0;
};

struct State {
  // Since the last poll.
  std::vector<Event> events;
  // In pixels, whatever the monitor's scale.
  Size size;
  // The monitor's scale, such as 1.5 for 150%.
  float pixelRatio = 1;
  // As `readGamepads` last found them.
  std::vector<Gamepad> gamepads;
  bool minimized = false;
  bool closeRequested = false;
};

// The app thread calls these. Failures throw std::runtime_error with GLFW's message.

// The size of the primary monitor's work area, or 0 by 0 if it is unknown.
Size workArea(WindowThread& thread);

class Window {
 public:
  // In pixels.
  Window(std::shared_ptr<WindowThread> thread, Size size, const std::string& title);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] NativeWindowLink link() const { return native_; }
  [[nodiscard]] bool hasSwapChain() const { return native_.use_count() > 1; }

  // These four never wait for the window's thread.
  State poll();
  // Gamepads send no events, so a later poll has what this finds.
  void readGamepads();
  void setTitle(const std::string& title);
  // Hides the cursor, and lets it move without bounds for as long as the window has the focus.
  void setPointerLock(bool locked);

  // Covers the monitor that the window is on, without changing its video mode.
  void setFullscreen(bool fullscreen);

 private:
  // The window's thread calls these. `notify` gives `change` the State, unless the Window has been garbage-collected.
  template <class Change>
  static void notify(GLFWwindow* window, Change change);
  static void record(GLFWwindow* window, const Event& event);
  void open(Size size, const std::string& title);
  void listen();
  void cover(bool fullscreen);

  std::shared_ptr<WindowThread> thread_;
  GLFWwindow* window_ = nullptr;
  std::shared_ptr<const NativeWindow> native_;
  Area beforeFullscreen_;
  std::mutex mutex_;
  State state_;
  std::atomic<bool> isReadingGamepads_ = false;
};

}  // namespace frameplan::window
