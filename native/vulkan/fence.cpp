#include "vulkan/fence.h"

#include <algorithm>
#include <mutex>
#include <shared_mutex>

namespace frameplan::vulkan {
namespace {

constexpr VkSemaphoreTypeCreateInfo kTimeline{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                              .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};

// The validation layer of SDK 1.3.239 deadlocks if a thread observes a CPU signal before that call has returned. So a
// CPU signal locks exclusively, and reads and waits lock shared. The turnstile keeps them from starving the signal.
std::mutex turnstile;
std::shared_mutex fenceMutex;
constexpr std::chrono::milliseconds kWaitSlice{10};

std::shared_lock<std::shared_mutex> lockShared() {
  const std::lock_guard turn(turnstile);
  return std::shared_lock(fenceMutex);
}

}  // namespace

Fence::Fence(const Context& context, const std::string& name)
    : context_(context),
      semaphore_(context, context.vkCreateSemaphore,
                 VkSemaphoreCreateInfo{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &kTimeline},
                 "create a fence") {
  context.name(VK_OBJECT_TYPE_SEMAPHORE, get(), name);
}

uint64_t Fence::completedValue() const {
  const auto lock = lockShared();
  uint64_t value = 0;
  const VkResult result = context_.vkGetSemaphoreCounterValue(context_.device, get(), &value);
  check(feignsLoss ? VK_ERROR_DEVICE_LOST : result, "read a fence");
  // Some drivers report a lost device as D3D12 does.
  if (value == UINT64_MAX) check(VK_ERROR_DEVICE_LOST, "read a fence");
  return value;
}

bool Fence::wait(uint64_t value, std::chrono::milliseconds timeout) const {
  VkSemaphore semaphore = get();
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &semaphore,
                                 .pValues = &value};
  VkResult result = VK_TIMEOUT;
  for (auto left = timeout; result == VK_TIMEOUT && left.count() >= 0; left -= kWaitSlice) {
    const auto lock = lockShared();
    const std::chrono::nanoseconds slice = std::min(left, kWaitSlice);
    result = context_.vkWaitSemaphores(context_.device, &info, static_cast<uint64_t>(slice.count()));
  }
  check(result, "wait for a fence");
  return result == VK_SUCCESS && completedValue() >= value;
}

void Fence::signal(uint64_t value) {
  const VkSemaphoreSignalInfo info{
      .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = get(), .value = value};
  const std::lock_guard turn(turnstile);
  const std::lock_guard exclusive(fenceMutex);
  check(context_.vkSignalSemaphore(context_.device, &info), "signal a fence");
}

}  // namespace frameplan::vulkan
