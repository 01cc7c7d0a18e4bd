#include "window/window.h"

#include <algorithm>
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

std::vector<Gamepad> connectedGamepads() {
  std::vector<Gamepad> gamepads;
  for (int index = GLFW_JOYSTICK_1; index <= GLFW_JOYSTICK_LAST; ++index) {
    GLFWgamepadstate state;
    if (glfwGetGamepadState(index, &state) == GLFW_FALSE) continue;
    const char* name = glfwGetGamepadName(index);
    Gamepad gamepad{index, name != nullptr ? name : ""};
    std::ranges::copy(state.axes, gamepad.axes.begin());
    for (int button = 0; button <= GLFW_GAMEPAD_BUTTON_LAST; ++button) {
      if (state.buttons[button] == GLFW_PRESS) gamepad.buttons |= 1U << button;
    }
    gamepads.push_back(std::move(gamepad));
  }
  return gamepads;
}

}  // namespace

Size workArea(WindowThread& thread) {
  return thread.run([] {
    Size size;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
      glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &size.width, &size.height);
    }
    return size;
  });
}

Window::Window(std::shared_ptr<WindowThread> thread, Size size, const std::string& title) : thread_(std::move(thread)) {
  thread_->run([&] { open(size, title); });
}

void Window::open(Size size, const std::string& title) {
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  window_ = glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, nullptr);
  if (window_ == nullptr) throwGlfwError();
  native_ = std::make_shared<const NativeWindow>(nativeOf(window_));
  glfwGetFramebufferSize(window_, &state_.size.width, &state_.size.height);
  glfwGetWindowContentScale(window_, &state_.pixelRatio, nullptr);
  listen();
}

// A window that is garbage-collected while it has a swap chain is leaked until the process exits.
Window::~Window() {
  thread_->run([this] {
    glfwSetWindowUserPointer(window_, nullptr);
    if (!hasSwapChain()) glfwDestroyWindow(window_);
  });
}

template <class Change>
void Window::notify(GLFWwindow* window, Change change) {
  auto* self = static_cast<Window*>(glfwGetWindowUserPointer(window));
  if (self == nullptr) return;
  const std::lock_guard lock(self->mutex_);
  change(self->state_);
}

void Window::record(GLFWwindow* window, const Event& event) {
  notify(window, [&](State& state) { state.events.push_back(event); });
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
    notify(window, [&](State& state) { state.size = {width, height}; });
  });
  // X11 does not report a size of 0 for a minimised window, so track that state separately.
  glfwSetWindowIconifyCallback(window_, [](GLFWwindow* window, int minimized) {
    notify(window, [&](State& state) { state.minimized = minimized == GLFW_TRUE; });
  });
  glfwSetWindowContentScaleCallback(window_, [](GLFWwindow* window, float across, float /*down*/) {
    notify(window, [&](State& state) { state.pixelRatio = across; });
  });
  glfwSetWindowCloseCallback(
      window_, [](GLFWwindow* window) { notify(window, [](State& state) { state.closeRequested = true; }); });
}

State Window::poll() {
  const std::lock_guard lock(mutex_);
  State state = state_;
  state_.events.clear();
  return state;
}

// One task at most waits, since a drag holds the window's thread.
void Window::readGamepads() {
  if (isReadingGamepads_.exchange(true)) return;
  thread_->post([this] {
    isReadingGamepads_ = false;
    auto gamepads = connectedGamepads();
    notify(window_, [&](State& state) { state.gamepads = std::move(gamepads); });
  });
}

void Window::setTitle(const std::string& title) {
  thread_->post([this, title] { glfwSetWindowTitle(window_, title.c_str()); });
}

// The event falls between the pointer's old positions and its new ones.
void Window::setPointerLock(bool locked) {
  thread_->post([this, locked] {
    glfwSetInputMode(window_, GLFW_CURSOR, locked ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    record(window_, {"lock", locked ? 1 : 0});
  });
}

void Window::setFullscreen(bool fullscreen) {
  thread_->run([&] { cover(fullscreen); });
}

void Window::cover(bool fullscreen) {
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
