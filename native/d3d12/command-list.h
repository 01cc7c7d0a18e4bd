// Command lists and the allocator that recycles them. Only the allocator's thread calls either.
#pragma once

#include "d3d12/barriers.h"
#include "d3d12/descriptors.h"

namespace frameplan::d3d12 {

class Device;

class CommandList final : public frameplan::CommandList {
 public:
  // Takes a list that is open.
  CommandList(const Device& device, QueueType queue, const TargetViews& targetViews,
              ComPtr<ID3D12GraphicsCommandList> list);

  [[nodiscard]] ID3D12GraphicsCommandList* handle() const { return list_.Get(); }
  // False after a failed Close, which makes the list permanently unusable.
  [[nodiscard]] bool isClosed() const { return closed_; }
  // Call after the list is created or reset.
  void begin(const std::string& name);

  void barrier(frameplan::Buffer& buffer, const Transition& transition) override;
  void barrier(frameplan::Texture& texture, const Subresources& range, const Transition& transition) override;
  void flushBarriers() override;

  void beginRendering(const Rendering& rendering) override;
  void endRendering() override;
  void setViewport(const ViewportPacket& viewport) override;

  void setPipeline(frameplan::Pipeline& pipeline) override;
  void writeTable(uint32_t index, const TableEntries& entries) override;
  void setTable(uint32_t index) override;
  void setConstants(uint32_t firstWord, std::span<const uint32_t> words) override;
  void setVertexBuffer(uint32_t stream, const BufferRange& range, uint32_t stride) override;
  void setIndexBuffer(const BufferRange& range) override;

  void draw(const DrawPacket& packet) override;
  void drawIndexed(const DrawIndexedPacket& packet) override;
  void drawIndirect(frameplan::Buffer& arguments, uint32_t offset) override;
  void dispatch(const DispatchPacket& groups) override;
  void dispatchIndirect(frameplan::Buffer& arguments, uint32_t offset) override;

  void copyBuffer(const BufferRange& source, frameplan::Buffer& destination, uint32_t destinationOffset) override;
  void copyToTexture(const TextureCopy& copy) override;
  void copyFromTexture(const TextureCopy& copy) override;

  void timestamp(uint32_t index) override;
  void close() override;

 private:
  void bindRootSignature();
  void setRootTable(UINT parameter, D3D12_GPU_DESCRIPTOR_HANDLE first);
  void transitionOnCopyQueue(const TextureCopy& copy, ResourceState before, ResourceState after);

  const Device& device_;
  QueueType queue_;
  const TargetViews& targetViews_;
  ComPtr<ID3D12GraphicsCommandList> list_;
  BarrierBatch barriers_;
  bool closed_ = false;
  // The kind of the current pipeline. Graphics and compute each have their own root signature and arguments.
  bool compute_ = false;
  bool graphicsRootBound_ = false;
  bool computeRootBound_ = false;
};

class CommandAllocator final : public frameplan::CommandAllocator {
 public:
  CommandAllocator(const Device& device, QueueType queue, const std::string& name);

  frameplan::CommandList& openList(const std::string& name) override;
  void reset() override;

 private:
  const Device& device_;
  QueueType queue_;
  ComPtr<ID3D12CommandAllocator> allocator_;
  TargetViews targetViews_;
  // The first `opened_` have been handed out since the last reset.
  std::vector<std::unique_ptr<CommandList>> lists_;
  size_t opened_ = 0;
};

inline const CommandList& native(const frameplan::CommandList& list) { return static_cast<const CommandList&>(list); }

}  // namespace frameplan::d3d12
