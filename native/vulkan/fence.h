#pragma once

#include "vulkan/context.h"

namespace frameplan::vulkan {

// A D3D12-style fence, implemented as a timeline semaphore.
class Fence final : public frameplan::Fence {
 public:
  Fence(const Context& context, const std::string& name);

  [[nodiscard]] uint64_t completedValue() const override;
  [[nodiscard]] bool wait(uint64_t value, std::chrono::milliseconds timeout) const override;
  void signal(uint64_t value) override;

  [[nodiscard]] VkSemaphore get() const { return semaphore_.get(); }

 private:
  const Context& context_;
  Owned<VkSemaphore, &Functions::vkDestroySemaphore> semaphore_;
};

}  // namespace frameplan::vulkan
