// Descriptor heaps, and the views that are written into them.
#pragma once

#include <shared_mutex>

#include "backend.h"
#include "d3d12/context.h"
#include "d3d12/wine.h"

namespace frameplan::d3d12 {

class DescriptorHeap {
 public:
  DescriptorHeap(const Context& context, const D3D12_DESCRIPTOR_HEAP_DESC& desc, const std::string& name);

  [[nodiscard]] ID3D12DescriptorHeap* handle() const { return heap_.Get(); }
  [[nodiscard]] D3D12_CPU_DESCRIPTOR_HANDLE cpu(uint32_t index) const { return {cpu_.ptr + SIZE_T{index} * stride_}; }
  // Only in a shader-visible heap.
  [[nodiscard]] D3D12_GPU_DESCRIPTOR_HANDLE gpu(uint32_t index) const { return {gpu_.ptr + UINT64{index} * stride_}; }

 private:
  ComPtr<ID3D12DescriptorHeap> heap_;
  D3D12_CPU_DESCRIPTOR_HANDLE cpu_{};
  D3D12_GPU_DESCRIPTOR_HANDLE gpu_{};
  UINT stride_;
};

// The device's two shader-visible heaps. Any thread may write a slot or a table that no other thread is writing.
// The views heap holds the tables, then one table that stays empty, then the bindless textures.
class Descriptors {
 public:
  static constexpr uint32_t kEmptyTable = limits::kTables;

  explicit Descriptors(const Context& context);

  void writeBindlessTexture(uint32_t slot, const TextureView& view) const;
  void writeSampler(uint32_t slot, const SamplerDesc& desc) const;
  void writeTable(uint32_t index, const TableEntries& entries) const;

  void bindHeaps(ID3D12GraphicsCommandList& list) const;
  // Held by a recording thread for one draw or dispatch.
  [[nodiscard]] std::shared_lock<wine::BindlessLock> holdBindless() const { return std::shared_lock(bindlessLock_); }
  [[nodiscard]] D3D12_GPU_DESCRIPTOR_HANDLE tableAt(uint32_t index) const { return views_.gpu(index * table::kSize); }
  [[nodiscard]] D3D12_GPU_DESCRIPTOR_HANDLE bindlessTextures() const { return views_.gpu(kFirstBindless); }
  [[nodiscard]] D3D12_GPU_DESCRIPTOR_HANDLE samplers() const { return samplers_.gpu(0); }

 private:
  static constexpr uint32_t kFirstBindless = (kEmptyTable + 1) * table::kSize;
  static_assert(kFirstBindless + limits::kBindlessTextures <= 1'000'000, "binding tier 2 promises no larger heap");

  ID3D12Device& device_;
  DescriptorHeap views_;
  DescriptorHeap samplers_;
  // One table of null views, in a CPU-only heap so that it can be a copy source.
  DescriptorHeap nulls_;
  mutable wine::BindlessLock bindlessLock_;
};

// RTVs and DSVs are read when a command is recorded, so each allocator has a few of its own and overwrites them.
class TargetViews {
 public:
  explicit TargetViews(const Context& context);

  [[nodiscard]] D3D12_CPU_DESCRIPTOR_HANDLE writeColor(uint32_t slot, const Target& target) const;
  [[nodiscard]] D3D12_CPU_DESCRIPTOR_HANDLE writeDepth(const Target& target) const;

 private:
  ID3D12Device& device_;
  DescriptorHeap colors_;
  DescriptorHeap depth_;
};

}  // namespace frameplan::d3d12
