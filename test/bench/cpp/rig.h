// What the loop draws with. Nothing is destroyed, since the process ends with the run.
#pragma once

#include <vulkan/vulkan_core.h>

#include <string>

void check(VkResult result);

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  void* mapped = nullptr;
};

struct Recorder {
  VkCommandPool pool = VK_NULL_HANDLE;
  VkCommandBuffer commands = VK_NULL_HANDLE;
};

class Rig {
 public:
  // Reads vert.spv and frag.spv from the working folder.
  Rig(const std::string& adapterName, uint32_t side);

  [[nodiscard]] Buffer createHostBuffer(VkDeviceSize size, VkBufferUsageFlags usage) const;
  [[nodiscard]] Buffer createDeviceBuffer(VkDeviceSize size, VkBufferUsageFlags usage) const;
  [[nodiscard]] VkQueryPool createTimestamps(uint32_t count) const;
  [[nodiscard]] Recorder createRecorder() const;
  [[nodiscard]] VkFence createSignalledFence() const;

  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  VkImage target = VK_NULL_HANDLE;
  VkImageView targetView = VK_NULL_HANDLE;
  VkPipeline pipeline = VK_NULL_HANDLE;
  double msPerTick = 0;

 private:
  void openDevice(const std::string& adapterName);
  void createTarget(uint32_t side);
  void createPipeline(uint32_t side);
  [[nodiscard]] Buffer createBuffer(VkDeviceSize size, VkBufferUsageFlags usage, VkMemoryPropertyFlags flags) const;
  [[nodiscard]] VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const;
  [[nodiscard]] VkPipelineShaderStageCreateInfo loadStage(VkShaderStageFlagBits stage, const char* file) const;

  VkPhysicalDeviceMemoryProperties memory_{};
  uint32_t family_ = 0;
};
