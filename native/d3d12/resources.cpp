#include "d3d12/resources.h"

#include "d3d12/conversions.h"
#include "d3d12/wine.h"

namespace frameplan::d3d12 {
namespace {

// Upload and readback buffers never leave their initial state.
D3D12_RESOURCE_STATES initialState(MemoryKind memory) {
  if (memory == MemoryKind::kUpload) return D3D12_RESOURCE_STATE_GENERIC_READ;
  return memory == MemoryKind::kReadback ? D3D12_RESOURCE_STATE_COPY_DEST : D3D12_RESOURCE_STATE_COMMON;
}

}  // namespace

Heap::Heap(const Context& context, const HeapDesc& desc) {
  constexpr uint64_t kAlignment = D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT;
  const D3D12_HEAP_DESC heap{
      .SizeInBytes = (desc.size + kAlignment - 1) / kAlignment * kAlignment,
      .Properties = {.Type = toHeapType(desc.memory)},
      .Alignment = kAlignment,
      .Flags = toHeapFlags(desc.contents),
  };
  context.check(context.device().CreateHeap(&heap, IID_PPV_ARGS(&heap_)), "create heap \"" + desc.name + '"');
  setName(*heap_.Get(), desc.name);
}

Buffer::Buffer(const Context& context, const BufferDesc& desc, const Heap& heap, uint64_t offset) : context_(context) {
  const D3D12_RESOURCE_DESC resource = toResourceDesc(desc);
  context.check(context.device().CreatePlacedResource(heap.handle(), offset, &resource, initialState(desc.memory),
                                                      nullptr, IID_PPV_ARGS(&resource_)),
                "create buffer \"" + desc.name + '"');
  setName(*resource_.Get(), desc.name);
  address_ = resource_->GetGPUVirtualAddress();
  if (desc.memory == MemoryKind::kDevice) return;
  if (desc.memory == MemoryKind::kReadback) readable_.End = desc.size;
  // The last Release unmaps it.
  context.check(resource_->Map(0, &readable_, &mapped_), "map buffer \"" + desc.name + '"');
}

std::byte* Buffer::mapped() const {
  // Where the CPU's cache is not coherent with the GPU, as on some Arm systems, Map is what invalidates it.
  if (readable_.End > 0) {
    constexpr D3D12_RANGE kNothingWritten{};
    void* sameAddress = nullptr;
    context_.check(resource_->Map(0, &readable_, &sameAddress), "map a readback buffer");
    resource_->Unmap(0, &kNothingWritten);
  }
  return static_cast<std::byte*>(mapped_);
}

Texture::Texture(const Context& context, const TextureDesc& desc, const Heap& heap, uint64_t offset) : desc_(desc) {
  const D3D12_RESOURCE_DESC resource = toResourceDesc(desc);
  // Zero is the usual clear, for reversed depth too. Any other value works, and may be slower.
  const D3D12_CLEAR_VALUE zero{.Format = toFormat(desc.format)};
  context.check(context.device().CreatePlacedResource(heap.handle(), offset, &resource, state(ResourceState::kCommon),
                                                      desc.allows(TextureUsage::kTarget) ? &zero : nullptr,
                                                      IID_PPV_ARGS(&resource_)),
                "create texture \"" + desc.name + '"');
  setName(*resource_.Get(), desc.name);
}

D3D12_RESOURCE_STATES Texture::state(ResourceState logical) const {
  return logical == ResourceState::kCommon ? wine::commonStateOf(desc_) : toTextureState(logical);
}

}  // namespace frameplan::d3d12
