#pragma once

#include <deque>

#include "vulkan/conversions.h"
#include "vulkan/descriptors.h"

namespace frameplan::vulkan {

// The state that all of a device's command lists share.
struct Recording {
  const Context& context;
  Descriptors& descriptors;
  VkQueryPool timestamps;
};

class CommandList final : public frameplan::CommandList {
 public:
  CommandList(const Recording& shared, QueueType queue, VkCommandPool pool);

  [[nodiscard]] VkCommandBuffer get() const { return commands_; }
  void open(const std::string& name, VkCommandBufferUsageFlags usage);
  void memoryBarrier(const Access& before, const Access& after);
  void imageBarrier(VkImage image, const VkImageSubresourceRange& range, const Access& before, const Access& after);

  void barrier(frameplan::Buffer& buffer, const Transition& transition) override;
  void barrier(frameplan::Texture& texture, const Subresources& range, const Transition& transition) override;
  void flushBarriers() override;
  void beginRendering(const Rendering& rendering) override;
  void endRendering() override;
  void setViewport(const ViewportPacket& viewport) override;
  void setPipeline(frameplan::Pipeline& pipeline) override;
  void writeTable(uint32_t table, const TableEntries& entries) override;
  void setTable(uint32_t table) override;
  void setConstants(uint32_t firstWord, std::span<const uint32_t> words) override;
  void setVertexBuffer(uint32_t stream, const BufferRange& range, uint32_t stride) override;
  void setIndexBuffer(const BufferRange& range) override;
  void draw(const DrawPacket& draw) override;
  void drawIndexed(const DrawIndexedPacket& draw) override;
  void drawIndirect(frameplan::Buffer& arguments, uint32_t offset) override;
  void dispatch(const DispatchPacket& groups) override;
  void dispatchIndirect(frameplan::Buffer& arguments, uint32_t offset) override;
  void copyBuffer(const BufferRange& source, frameplan::Buffer& destination, uint32_t destinationOffset) override;
  void copyToTexture(const TextureCopy& copy) override;
  void copyFromTexture(const TextureCopy& copy) override;
  void timestamp(uint32_t index) override;
  void close() override;

 private:
  [[nodiscard]] bool takesLabel() const;
  [[nodiscard]] Access source(const Transition& transition) const;
  void promoteOnCopyQueue(const TextureCopy& copy, ResourceState before, ResourceState after);
  void bindSet(uint32_t index, VkDescriptorSet set);

  const Context& vk_;
  Descriptors& descriptors_;
  VkQueryPool timestamps_;
  QueueType queue_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;

  std::optional<VkPipelineBindPoint> bindPoint_;
  bool writesReadback_ = false;
  std::vector<VkMemoryBarrier2> memoryBarriers_;
  std::vector<VkBufferMemoryBarrier2> bufferBarriers_;
  std::vector<VkImageMemoryBarrier2> imageBarriers_;
};

class CommandAllocator final : public frameplan::CommandAllocator {
 public:
  CommandAllocator(const Recording& shared, QueueType queue, const std::string& name);

  CommandList& openList(const std::string& name) override;
  CommandList& openList(const std::string& name, VkCommandBufferUsageFlags usage);
  void reset() override;

 private:
  Recording shared_;
  QueueType queue_;
  Owned<VkCommandPool, &Functions::vkDestroyCommandPool> pool_;
  // Kept across resets, since resetting the pool is far cheaper than freeing its buffers.
  std::deque<CommandList> lists_;
  size_t opened_ = 0;
};

}  // namespace frameplan::vulkan
