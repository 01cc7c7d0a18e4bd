// One table of handles for the process, so that a handle means the same on every thread.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "binding/arguments.h"

namespace frameplan {

struct DeviceObject;

// The base of every object that has a handle. Lists and submissions share ownership, so destroying a handle too early
// is an error at worst, and never frees memory that the GPU reads.
struct Object {
  Object(std::shared_ptr<DeviceObject> owner, std::string label) : device(std::move(owner)), name(std::move(label)) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  // Null if this object is a device.
  const std::shared_ptr<DeviceObject> device;
  const std::string name;
  std::atomic<bool> destroyed = false;
};

namespace handles {

// Never returns 0. Throws if the object's device was destroyed while the object was being made.
uint32_t insert(std::shared_ptr<Object> object);
// Null if the handle is stale.
std::shared_ptr<Object> find(uint32_t handle);
// Does nothing if the handle is stale.
void erase(uint32_t handle);
void eraseIf(const std::function<bool(const Object&)>& matches);
std::vector<std::shared_ptr<Object>> all();

template <class Type>
std::vector<std::shared_ptr<Type>> allOf() {
  std::vector<std::shared_ptr<Type>> matches;
  for (const auto& object : all()) {
    if (auto match = std::dynamic_pointer_cast<Type>(object)) matches.push_back(std::move(match));
  }
  return matches;
}

// With `device`, the object must belong to it.
template <class Type>
std::shared_ptr<Type> get(uint32_t handle, const DeviceObject* device = nullptr) {
  auto object = std::dynamic_pointer_cast<Type>(find(handle));
  if (object && (device == nullptr || object->device.get() == device)) return object;
  const char* problem = object ? " of this device" : " that is alive";
  throw Error(ErrorCode::kStaleHandle, "handle " + std::to_string(handle) + " is not a " + Type::kKind + problem);
}

template <class Type>
std::shared_ptr<Type> get(const Argument& handle, const DeviceObject* device = nullptr) {
  return get<Type>(handle.integer(), device);
}

}  // namespace handles
}  // namespace frameplan
