// The entry point of frameplan-window.node. engine/window/addon.ts declares the same calls for TypeScript.
#include <napi.h>

#include <atomic>
#include <optional>

#include "protocol.h"
#include "window/window.h"

namespace frameplan::window {
namespace {

Napi::Value toValue(Napi::Env env, Size size) {
  auto array = Napi::Array::New(env);
  for (const int side : {size.width, size.height}) array.Set(array.Length(), side);
  return array;
}

Napi::Value toValue(Napi::Env env, const Gamepad& gamepad) {
  auto axes = Napi::Array::New(env);
  for (const float axis : gamepad.axes) axes.Set(axes.Length(), axis);
  auto reading = Napi::Object::New(env);
  reading.Set("index", gamepad.index);
  reading.Set("name", gamepad.name);
  reading.Set("axes", axes);
  reading.Set("buttons", gamepad.buttons);
  return reading;
}

int readSide(const Napi::Value& value) {
  const int side = value.As<Napi::Number>().Int32Value();
  if (side >= 1 && side <= static_cast<int>(limits::kTextureSize)) return side;
  throw Napi::RangeError::New(value.Env(), "a window's sides are from 1 to " + std::to_string(limits::kTextureSize));
}

// node-addon-api catches only Napi::Error, so convert other exceptions.
template <class Action>
auto reportingFailure(Napi::Env env, Action action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    throw Napi::Error::New(env, error.what());
  }
}

// Started on first use, so that loading the addon needs no display. It ends with the environment and its windows.
const std::shared_ptr<WindowThread>& threadOf(Napi::Env env) {
  auto& thread = *env.GetInstanceData<std::shared_ptr<WindowThread>>();
  if (!thread) thread = std::make_shared<WindowThread>();
  return thread;
}

class WindowObject : public Napi::ObjectWrap<WindowObject> {
 public:
  static Napi::Function define(Napi::Env env) {
    return DefineClass(env, "Window",
                       {InstanceMethod("link", &WindowObject::link), InstanceMethod("poll", &WindowObject::poll),
                        InstanceMethod("readGamepads", &WindowObject::readGamepads),
                        InstanceMethod("setTitle", &WindowObject::setTitle),
                        InstanceMethod("setPointerLock", &WindowObject::setPointerLock),
                        InstanceMethod("setFullscreen", &WindowObject::setFullscreen),
                        InstanceMethod("destroy", &WindowObject::destroy)});
  }

  explicit WindowObject(const Napi::CallbackInfo& info) : ObjectWrap(info) {
    const Size size{readSide(info[0]), readSide(info[1])};
    const std::string title = info[2].As<Napi::String>();
    reportingFailure(info.Env(), [&] { window_.emplace(threadOf(info.Env()), size, title); });
  }

 private:
  Window& window() {
    if (!window_) throw Napi::Error::New(Env(), "the window is destroyed");
    return *window_;
  }

  Napi::Value link(const Napi::CallbackInfo& info) {
    constexpr napi_type_tag kTag{kNativeWindowTagLow, kNativeWindowTagHigh};
    const NativeWindowLink source = window().link();
    auto external = Napi::External<NativeWindowLink>::New(info.Env(), new NativeWindowLink(source),
                                                          [](Napi::Env, NativeWindowLink* copy) { delete copy; });
    external.TypeTag(&kTag);
    return external;
  }

  Napi::Value poll(const Napi::CallbackInfo& info) {
    auto events = Napi::Array::New(info.Env());
    const State polled = window().poll();
    for (const Event& event : polled.events) {
      auto entry = Napi::Object::New(info.Env());
      entry.Set("type", event.type);
      entry.Set("code", event.code);
      entry.Set("x", event.x);
      entry.Set("y", event.y);
      events.Set(events.Length(), entry);
    }
    auto gamepads = Napi::Array::New(info.Env());
    for (const Gamepad& gamepad : polled.gamepads) gamepads.Set(gamepads.Length(), toValue(info.Env(), gamepad));
    auto state = Napi::Object::New(info.Env());
    state.Set("gamepads", gamepads);
    state.Set("events", events);
    state.Set("size", toValue(info.Env(), polled.minimized ? Size{} : polled.size));
    state.Set("pixelRatio", polled.pixelRatio);
    state.Set("closeRequested", polled.closeRequested);
    return state;
  }

  void readGamepads(const Napi::CallbackInfo& /*info*/) { window().readGamepads(); }

  void setTitle(const Napi::CallbackInfo& info) { window().setTitle(info[0].As<Napi::String>()); }

  void setPointerLock(const Napi::CallbackInfo& info) { window().setPointerLock(info[0].ToBoolean()); }

  void setFullscreen(const Napi::CallbackInfo& info) {
    reportingFailure(info.Env(), [&] { window().setFullscreen(info[0].ToBoolean()); });
  }

  void destroy(const Napi::CallbackInfo& info) {
    if (window().hasSwapChain()) throw Napi::Error::New(info.Env(), "a swap chain still presents to the window");
    window_.reset();
  }

  std::optional<Window> window_;
};

Napi::Value readWorkArea(const Napi::CallbackInfo& info) {
  return toValue(info.Env(), reportingFailure(info.Env(), [&] { return workArea(*threadOf(info.Env())); }));
}

Napi::Object initialize(Napi::Env env, Napi::Object target) {
  static std::atomic<bool> loaded = false;
  if (loaded.exchange(true)) throw Napi::Error::New(env, "windows belong to the thread that opened the first");
  env.SetInstanceData(new std::shared_ptr<WindowThread>);
  target.Set("Window", WindowObject::define(env));
  target.Set("workArea", Napi::Function::New(env, readWorkArea));
  return target;
}

}  // namespace
}  // namespace frameplan::window

using frameplan::window::initialize;
NODE_API_MODULE(frameplan_window, initialize)
