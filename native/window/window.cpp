#include "window/window.h"

#include <span>
#include <stdexcept>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#ifdef _WIN32
#define GLFW_EXPOSE_NATIVE_WIN32
#else
#define GLFW_EXPOSE_NATIVE_X11
#endif
#include <GLFW/glfw3native.h>

namespace frameplan::window {
namespace {

[[noreturn]] void fail() {
  const char* description = nullptr;
  glfwGetError(&description);
  throw std::runtime_error(description != nullptr ? description : "GLFW failed and gave no reason");
}

void connect() {
#if defined(GLFW_PLATFORM) && !defined(_WIN32)
  glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_FALSE) fail();
}

NativeWindow nativeOf(GLFWwindow* window) {
#ifdef _WIN32
  HWND handle = glfwGetWin32Window(window);
  return {reinterpret_cast<void*>(GetWindowLongPtrW(handle, GWLP_HINSTANCE)), reinterpret_cast<uintptr_t>(handle)};
#else
  // Drivers get a separate X connection. On GLFW's, a present that waits for the server would block the message pump.
  // It is never closed, because drivers keep using it after their swap chains are destroyed.
  static Display* const forDrivers = XOpenDisplay(DisplayString(glfwGetX11Display()));
  if (forDrivers == nullptr) throw std::runtime_error("the display refused a second connection");
  XSync(glfwGetX11Display(), False);
  return {forDrivers, glfwGetX11Window(window)};
#endif
}

GLFWmonitor* monitorUnder(const Area& area) {
  const int centreX = area.x + area.size.width / 2;
  const int centreY = area.y + area.size.height / 2;
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, static_cast<size_t>(count))) {
    Area covered;
    glfwGetMonitorWorkarea(monitor, &covered.x, &covered.y, &covered.size.width, &covered.size.height);
    const bool across = centreX >= covered.x && centreX < covered.x + covered.size.width;
    if (across && centreY >= covered.y && centreY < covered.y + covered.size.height) return monitor;
  }
  return glfwGetPrimaryMonitor();
}

Event buttonEvent(int button, int action) { return {action == GLFW_PRESS ? "press" : "release", button}; }

}  // namespace

Size workArea() {
  connect();
  Size size;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &size.width, &size.height);
  }
  return size;
}

Window::Window(Size size, const std::string& title) {
  connect();
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  window_ = glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, nullptr);
  if (window_ == nullptr) fail();
  native_ = std::make_shared<const NativeWindow>(nativeOf(window_));
  glfwGetFramebufferSize(window_, &size_.width, &size_.height);
  listen();
}

Window::~Window() {
  // A window that is garbage-collected while it has a swap chain is leaked until the process exits.
  glfwSetWindowUserPointer(window_, nullptr);
  if (!hasSwapChain()) glfwDestroyWindow(window_);
}

template <class Change>
void Window::notify(GLFWwindow* window, Change change) {
  if (auto* self = static_cast<Window*>(glfwGetWindowUserPointer(window))) change(*self);
}

void Window::record(GLFWwindow* window, const Event& event) {
  notify(window, [&](Window& self) { self.events_.push_back(event); });
}

void Window::listen() {
  glfwSetWindowUserPointer(window_, this);
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*scancode*/, int action, int /*modifiers*/) {
    if (key != GLFW_KEY_UNKNOWN && action != GLFW_REPEAT) record(window, buttonEvent(key, action));
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*modifiers*/) {
    record(window, buttonEvent(button, action));
  });
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned int codePoint) {
    record(window, {"text", static_cast<int>(codePoint)});
  });
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) { record(window, {"move", 0, x, y}); });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) { record(window, {"wheel", 0, x, y}); });
  glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int width, int height) {
    notify(window, [&](Window& self) { self.size_ = {width, height}; });
  });
  // X11 does not report a size of 0 for a minimised window, so track that state separately.
  glfwSetWindowIconifyCallback(window_, [](GLFWwindow* window, int minimized) {
    notify(window, [&](Window& self) { self.minimized_ = minimized == GLFW_TRUE; });
  });
}

std::vector<Event> Window::poll() {
  glfwPollEvents();
  return std::exchange(events_, {});
}

float Window::pixelRatio() const {
  float ratio = 1;
  glfwGetWindowContentScale(window_, &ratio, nullptr);
  return ratio;
}

bool Window::closeRequested() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }

void Window::setTitle(const std::string& title) { glfwSetWindowTitle(window_, title.c_str()); }

void Window::setPointerLock(bool locked) {
  glfwSetInputMode(window_, GLFW_CURSOR, locked ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
}

void Window::setFullscreen(bool fullscreen) {
  if (fullscreen == (glfwGetWindowMonitor(window_) != nullptr)) return;
  auto& [x, y, size] = beforeFullscreen_;
  if (!fullscreen) return glfwSetWindowMonitor(window_, nullptr, x, y, size.width, size.height, GLFW_DONT_CARE);

  glfwGetWindowPos(window_, &x, &y);
  glfwGetWindowSize(window_, &size.width, &size.height);
  GLFWmonitor* monitor = monitorUnder(beforeFullscreen_);
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) throw std::runtime_error("there is no monitor to fill");
  glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

}  // namespace frameplan::window
