// The back end interface, which follows D3D12's rules. A back end only translates calls: the binding has validated
// every argument, and keeps each object alive until the GPU is done with it.
//
// All shaders use one layout. Set 0 holds the bindless textures (binding 0, viewed as 2D arrays), the samplers (binding
// 1) and a linear, clamped, greater-or-equal comparison sampler (binding 2). Set 1 is the bound table.
// limits::kConstantWords push constants are visible to every stage.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <span>

#include "descriptions.h"
#include "findings.h"
#include "native-window.h"

namespace frameplan {

class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  virtual ~Interface() = default;
};

class Heap : public Interface {};
class Texture : public Interface {};

class Pipeline : public Interface {
 public:
  // Any thread. It speeds up creating the same pipeline again. Empty if the driver gives none.
  [[nodiscard]] virtual PipelineCacheData cacheData() const = 0;
};

class Buffer : public Interface {
 public:
  // Coherent and mapped for the buffer's life. Null in device memory.
  [[nodiscard]] virtual std::byte* mapped() const = 0;
};

// Any thread may call these. A lost device throws DEVICE_LOST and never reads as complete.
class Fence : public Interface {
 public:
  [[nodiscard]] virtual uint64_t completedValue() const = 0;
  // False on timeout.
  [[nodiscard]] virtual bool wait(uint64_t value, std::chrono::milliseconds timeout) const = 0;
  virtual void signal(uint64_t value) = 0;

  // Makes fence reads report a lost device, as the driver would. Tests cannot safely lose a real one.
  std::atomic<bool> feignsLoss = false;
};

struct FencePoint {
  Fence* fence = nullptr;
  uint64_t value = 0;
};

// With `before` equal to `after`, it orders two writes: for storage, a UAV barrier.
struct Transition {
  ResourceState before = ResourceState::kCommon;
  ResourceState after = ResourceState::kCommon;
  uint32_t flags = 0;
};

struct Target {
  Texture* texture = nullptr;
  uint32_t mip = 0;
  uint32_t layer = 0;
  bool clear = false;
  bool readOnly = false;
  // A depth target uses only the first value.
  std::array<float, 4> clearValue{};
};

struct Rendering {
  std::vector<Target> colors;
  std::optional<Target> depth;
  uint32_t width = 0;
  uint32_t height = 0;
};

struct BufferRange {
  Buffer* buffer = nullptr;
  uint32_t offset = 0;
  uint32_t size = 0;
};

struct TextureView {
  Texture* texture = nullptr;
  ViewDimension dimension = ViewDimension::kPlane;
  Subresources range;
};

// A binding holds a texture, a buffer or nothing, depending on which table::k* range it is in.
struct TableEntry {
  TextureView view;
  BufferRange range;
};
using TableEntries = std::array<TableEntry, table::kSize>;

// Whole rows of blocks of one subresource of a 2D texture. Only a compressed format's block is larger than a texel.
struct TextureCopy {
  Buffer* buffer = nullptr;
  uint32_t offset = 0;
  uint32_t rowPitch = 0;
  Texture* texture = nullptr;
  uint32_t mip = 0;
  uint32_t layer = 0;
  uint32_t firstRow = 0;
  uint32_t rowCount = 0;
};

// Only the allocator's thread records. A list inherits no state, and setting a pipeline is always followed by the
// constants, the table and the vertex buffers that its draws need.
class CommandList : public Interface {
 public:
  // Barriers may be batched until flushBarriers, which is called before any other command.
  virtual void barrier(Buffer& buffer, const Transition& transition) = 0;
  virtual void barrier(Texture& texture, const Subresources& range, const Transition& transition) = 0;
  virtual void flushBarriers() = 0;

  // Ordered after all earlier rendering on the queue, so a pass may be split over lists.
  virtual void beginRendering(const Rendering& rendering) = 0;
  virtual void endRendering() = 0;
  // Sets the scissor too.
  virtual void setViewport(const ViewportPacket& viewport) = 0;

  virtual void setPipeline(Pipeline& pipeline) = 0;
  // Writes descriptors at once, on the CPU. No list in flight reads that table, and no other thread writes it.
  virtual void writeTable(uint32_t table, const TableEntries& entries) = 0;
  virtual void setTable(uint32_t table) = 0;
  virtual void setConstants(uint32_t firstWord, std::span<const uint32_t> words) = 0;
  virtual void setVertexBuffer(uint32_t stream, const BufferRange& range, uint32_t stride) = 0;
  // Indices are 32 bits wide.
  virtual void setIndexBuffer(const BufferRange& range) = 0;

  // No count is 0, except in a buffer of indirect arguments.
  virtual void draw(const DrawPacket& draw) = 0;
  virtual void drawIndexed(const DrawIndexedPacket& draw) = 0;
  // The buffer holds the four words of a DrawPacket.
  virtual void drawIndirect(Buffer& arguments, uint32_t offset) = 0;
  virtual void dispatch(const DispatchPacket& groups) = 0;
  virtual void dispatchIndirect(Buffer& arguments, uint32_t offset) = 0;

  virtual void copyBuffer(const BufferRange& source, Buffer& destination, uint32_t destinationOffset) = 0;
  virtual void copyToTexture(const TextureCopy& copy) = 0;
  virtual void copyFromTexture(const TextureCopy& copy) = 0;

  // Does nothing on a queue without timestamp support.
  virtual void timestamp(uint32_t index) = 0;
  virtual void close() = 0;
};

// Owned by one thread, which has at most one list open at a time.
class CommandAllocator : public Interface {
 public:
  // The list belongs to the allocator and is valid until the reset. `name` is for debuggers.
  virtual CommandList& openList(const std::string& name) = 0;
  // The caller guarantees that every list is closed, and that none is in flight.
  virtual void reset() = 0;
};

struct Submission {
  std::vector<FencePoint> waits;
  std::vector<CommandList*> lists;
  std::vector<FencePoint> signals;
  // The timestamp queries that the lists write, each once. No list in flight writes any of them.
  std::vector<uint32_t> timestamps;
};

// Presents a texture to a window. Submit thread only. The destructor waits for the graphics queue, so it must not run
// concurrently with a submit.
class SwapChain : public Interface {
 public:
  // Flushes the graphics queue, recreates the back buffers, and records a copy of `picture` into each.
  // The picture is rgba8unorm with sRGB bytes, and stays alive until the next call.
  virtual void configure(Texture& picture) = 0;
  // Acquires a back buffer, runs its copy on the graphics queue and presents. The picture must be in the copy source
  // state. False when the back buffers no longer fit the window.
  [[nodiscard]] virtual bool present() = 0;
};

// Any thread may call these, except where noted.
class Device : public Interface {
 public:
  [[nodiscard]] virtual DeviceInfo info() const = 0;

  [[nodiscard]] virtual MemoryRequirements requirements(const BufferDesc& desc) const = 0;
  [[nodiscard]] virtual MemoryRequirements requirements(const TextureDesc& desc) const = 0;
  virtual std::unique_ptr<Heap> createHeap(const HeapDesc& desc) = 0;
  [[nodiscard]] virtual MemoryBudget memoryBudget() const = 0;
  // Device resources start in the common state. A texture's first barrier must discard. With no heap, the resource
  // gets memory of its own: it is committed in D3D12, and a dedicated allocation in Vulkan.
  virtual std::unique_ptr<Buffer> createBuffer(const BufferDesc& desc, Heap* heap, uint64_t offset) = 0;
  virtual std::unique_ptr<Texture> createTexture(const TextureDesc& desc, Heap* heap, uint64_t offset) = 0;

  // Calls are serialized, and no list in flight reads the slot.
  virtual void writeBindlessTexture(uint32_t slot, const TextureView& view) = 0;
  virtual void writeSampler(uint32_t slot, const SamplerDesc& desc) = 0;

  [[nodiscard]] virtual ShaderCode translateShader(ShaderStage stage, std::span<const uint32_t> spirv) const = 0;
  // These may throw if the driver refuses `cacheData`.
  virtual std::unique_ptr<Pipeline> createPipeline(const ComputePipelineDesc& desc) = 0;
  virtual std::unique_ptr<Pipeline> createPipeline(const GraphicsPipelineDesc& desc) = 0;

  virtual std::unique_ptr<CommandAllocator> createAllocator(QueueType queue, const std::string& name) = 0;
  virtual std::unique_ptr<Fence> createFence(const std::string& name) = 0;
  // Window thread only. The window must outlive the result. Throws NO_WINDOW if the adapter cannot present to it.
  virtual std::unique_ptr<SwapChain> createSwapChain(const NativeWindow& window, bool vsync) = 0;

  // Submit thread only. Waits, then executes, then signals. Like ExecuteCommandLists, the lists start after all
  // earlier work on the queue, and leave every buffer in the common state.
  virtual void submit(QueueType queue, const Submission& submission) = 0;
  // Must not run concurrently with submit.
  virtual void waitIdle() = 0;

  // Submit thread only, after the list's fence. Milliseconds on the GPU clock, or NaN if the queue has no timestamps.
  [[nodiscard]] virtual double readTimestamp(QueueType queue, uint32_t index) = 0;
};

// A back end's entry points. Both throw BACKEND_UNAVAILABLE when the system lacks the API.
struct Backend {
  const char* name;
  std::vector<AdapterInfo> (*listAdapters)();
  // With `findings`, the API's validation layer is switched on and reports there.
  std::unique_ptr<Device> (*createDevice)(uint32_t adapter, std::shared_ptr<Findings> findings);
};

#ifdef FRAMEPLAN_VULKAN
namespace vulkan {
Backend backend();
// Linux only. Must not run concurrently with a Backend call.
void addDriver(const std::string& manifest);
}  // namespace vulkan
#endif

#ifdef FRAMEPLAN_D3D12
namespace d3d12 {
Backend backend();
}
#endif

}  // namespace frameplan
