#include "d3d12/command-list.h"

#include "d3d12/conversions.h"
#include "d3d12/device.h"
#include "d3d12/pipeline.h"

namespace frameplan::d3d12 {
namespace {

// A list's own BeginEvent is for tools alone, and the debug layer reports a direct call as corruption. So lists get
// events only where the program has PIX's runtime, through the entry points that it keeps stable.
struct PixRuntime {
  void(WINAPI* beginEvent)(ID3D12GraphicsCommandList* list, UINT64 color, PCSTR text) = nullptr;
  void(WINAPI* endEvent)(ID3D12GraphicsCommandList* list) = nullptr;
};

const PixRuntime& pixRuntime() {
  static const PixRuntime runtime = [] {
    const HMODULE dll = LoadLibraryExA("WinPixEventRuntime.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (dll == nullptr) return PixRuntime{};
    const auto find = [dll](const char* name) { return reinterpret_cast<void*>(GetProcAddress(dll, name)); };
    return PixRuntime{reinterpret_cast<decltype(PixRuntime::beginEvent)>(find("PIXBeginEventOnCommandList")),
                      reinterpret_cast<decltype(PixRuntime::endEvent)>(find("PIXEndEventOnCommandList"))};
  }();
  return runtime;
}

D3D12_TEXTURE_COPY_LOCATION textureLocation(const TextureCopy& copy) {
  const Texture& texture = native(*copy.texture);
  D3D12_TEXTURE_COPY_LOCATION location{texture.handle(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
  location.SubresourceIndex = texture.subresource(copy.mip, copy.layer);
  return location;
}

D3D12_TEXTURE_COPY_LOCATION bufferLocation(const TextureCopy& copy) {
  const TextureDesc& desc = native(*copy.texture).desc();
  D3D12_TEXTURE_COPY_LOCATION location{native(*copy.buffer).handle(), D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
  // A footprint covers whole blocks, even of a mip that is smaller than one.
  const uint32_t side = blockSide(desc.format);
  location.PlacedFootprint = {
      copy.offset,
      {toResourceFormat(desc.format), desc.columnsAt(copy.mip) * side, copy.rowCount * side, 1, copy.rowPitch}};
  return location;
}

uint32_t topOf(const TextureCopy& copy) { return copy.firstRow * blockSide(native(*copy.texture).desc().format); }

}  // namespace

CommandList::CommandList(const Device& device, QueueType queue, const TargetViews& targetViews,
                         ComPtr<ID3D12GraphicsCommandList> list)
    : device_(device),
      queue_(queue),
      targetViews_(targetViews),
      list_(std::move(list)),
      barriers_(*list_.Get(), queue) {}

void CommandList::begin(const std::string& name) {
  closed_ = graphicsRootBound_ = computeRootBound_ = false;
  setName(*list_.Get(), name);
  if (pixRuntime().beginEvent != nullptr) pixRuntime().beginEvent(list_.Get(), 0, name.c_str());
  if (queue_ != QueueType::kCopy) device_.descriptors().bindHeaps(*list_.Get());
}

void CommandList::barrier(frameplan::Buffer& buffer, const Transition& transition) {
  barriers_.add(native(buffer), transition);
}

void CommandList::barrier(frameplan::Texture& texture, const Subresources& range, const Transition& transition) {
  barriers_.add(native(texture), range, transition);
}

void CommandList::flushBarriers() { barriers_.flush(); }

void CommandList::beginRendering(const Rendering& rendering) {
  std::array<D3D12_CPU_DESCRIPTOR_HANDLE, limits::kColorTargets> colors{};
  UINT count = 0;
  for (const Target& color : rendering.colors) {
    colors.at(count) = targetViews_.writeColor(count, color);
    if (color.clear) list_->ClearRenderTargetView(colors.at(count), color.clearValue.data(), 0, nullptr);
    ++count;
  }
  D3D12_CPU_DESCRIPTOR_HANDLE depth{};
  if (rendering.depth) {
    depth = targetViews_.writeDepth(*rendering.depth);
    if (rendering.depth->clear) {
      list_->ClearDepthStencilView(depth, D3D12_CLEAR_FLAG_DEPTH, rendering.depth->clearValue[0], 0, 0, nullptr);
    }
  }
  list_->OMSetRenderTargets(count, colors.data(), FALSE, rendering.depth ? &depth : nullptr);
}

// Targets stay bound until the next beginRendering, and only draws use them.
void CommandList::endRendering() {}

void CommandList::setViewport(const ViewportPacket& viewport) {
  const auto [x, y, width, height] = viewport;
  const D3D12_VIEWPORT area{.TopLeftX = static_cast<float>(x),
                            .TopLeftY = static_cast<float>(y),
                            .Width = static_cast<float>(width),
                            .Height = static_cast<float>(height),
                            .MaxDepth = 1};
  const D3D12_RECT scissor{static_cast<LONG>(x), static_cast<LONG>(y), static_cast<LONG>(x + width),
                           static_cast<LONG>(y + height)};
  list_->RSSetViewports(1, &area);
  list_->RSSetScissorRects(1, &scissor);
}

void CommandList::setPipeline(frameplan::Pipeline& pipeline) {
  const auto& state = static_cast<const Pipeline&>(pipeline);
  compute_ = state.isCompute();
  if (!std::exchange(compute_ ? computeRootBound_ : graphicsRootBound_, true)) bindRootSignature();
  list_->SetPipelineState(state.handle());
  if (!compute_) list_->IASetPrimitiveTopology(state.topology());
}

void CommandList::bindRootSignature() {
  if (compute_) {
    list_->SetComputeRootSignature(device_.rootSignature());
  } else {
    list_->SetGraphicsRootSignature(device_.rootSignature());
  }
  setRootTable(kRootBindlessTextures, device_.descriptors().bindlessTextures());
  setRootTable(kRootSamplers, device_.descriptors().samplers());
  // Binding tier 2 requires a bound table even for shaders that use none.
  setTable(Descriptors::kEmptyTable);
}

void CommandList::setRootTable(UINT parameter, D3D12_GPU_DESCRIPTOR_HANDLE first) {
  if (compute_) {
    list_->SetComputeRootDescriptorTable(parameter, first);
  } else {
    list_->SetGraphicsRootDescriptorTable(parameter, first);
  }
}

void CommandList::writeTable(uint32_t index, const TableEntries& entries) {
  device_.descriptors().writeTable(index, entries);
}

void CommandList::setTable(uint32_t index) { setRootTable(kRootTable, device_.descriptors().tableAt(index)); }

void CommandList::setConstants(uint32_t firstWord, std::span<const uint32_t> words) {
  const auto count = static_cast<UINT>(words.size());
  if (compute_) {
    list_->SetComputeRoot32BitConstants(kRootConstants, count, words.data(), firstWord);
  } else {
    list_->SetGraphicsRoot32BitConstants(kRootConstants, count, words.data(), firstWord);
  }
}

void CommandList::setVertexBuffer(uint32_t stream, const BufferRange& range, uint32_t stride) {
  const D3D12_VERTEX_BUFFER_VIEW view{native(*range.buffer).address() + range.offset, range.size, stride};
  list_->IASetVertexBuffers(stream, 1, &view);
}

void CommandList::setIndexBuffer(const BufferRange& range) {
  const D3D12_INDEX_BUFFER_VIEW view{native(*range.buffer).address() + range.offset, range.size, DXGI_FORMAT_R32_UINT};
  list_->IASetIndexBuffer(&view);
}

void CommandList::draw(const DrawPacket& packet) {
  const auto held = device_.descriptors().holdBindless();
  list_->DrawInstanced(packet.vertexCount, packet.instanceCount, packet.firstVertex, packet.firstInstance);
}

void CommandList::drawIndexed(const DrawIndexedPacket& packet) {
  const auto held = device_.descriptors().holdBindless();
  list_->DrawIndexedInstanced(packet.indexCount, packet.instanceCount, packet.firstIndex,
                              static_cast<INT>(packet.baseVertex), packet.firstInstance);
}

void CommandList::drawIndirect(frameplan::Buffer& arguments, uint32_t offset) {
  const auto held = device_.descriptors().holdBindless();
  list_->ExecuteIndirect(device_.drawSignature(), 1, native(arguments).handle(), offset, nullptr, 0);
}

void CommandList::dispatch(const DispatchPacket& groups) {
  const auto held = device_.descriptors().holdBindless();
  list_->Dispatch(groups.x, groups.y, groups.z);
}

void CommandList::dispatchIndirect(frameplan::Buffer& arguments, uint32_t offset) {
  const auto held = device_.descriptors().holdBindless();
  list_->ExecuteIndirect(device_.dispatchSignature(), 1, native(arguments).handle(), offset, nullptr, 0);
}

void CommandList::copyBuffer(const BufferRange& source, frameplan::Buffer& destination, uint32_t destinationOffset) {
  list_->CopyBufferRegion(native(destination).handle(), destinationOffset, native(*source.buffer).handle(),
                          source.offset, source.size);
}

void CommandList::transitionOnCopyQueue(const TextureCopy& copy, ResourceState before, ResourceState after) {
  if (queue_ != QueueType::kCopy || !wine::needsCopyTransitions()) return;
  barriers_.add(native(*copy.texture), {copy.mip, 1, copy.layer, 1}, {before, after});
  barriers_.flush();
}

void CommandList::copyToTexture(const TextureCopy& copy) {
  const auto texture = textureLocation(copy);
  const auto buffer = bufferLocation(copy);
  transitionOnCopyQueue(copy, ResourceState::kCommon, ResourceState::kCopyDest);
  list_->CopyTextureRegion(&texture, 0, topOf(copy), 0, &buffer, nullptr);
  transitionOnCopyQueue(copy, ResourceState::kCopyDest, ResourceState::kCommon);
}

void CommandList::copyFromTexture(const TextureCopy& copy) {
  const auto texture = textureLocation(copy);
  const auto buffer = bufferLocation(copy);
  const D3D12_SUBRESOURCE_FOOTPRINT& size = buffer.PlacedFootprint.Footprint;
  const D3D12_BOX rows{0, topOf(copy), 0, size.Width, topOf(copy) + size.Height, 1};
  transitionOnCopyQueue(copy, ResourceState::kCommon, ResourceState::kCopySource);
  list_->CopyTextureRegion(&buffer, 0, 0, 0, &texture, &rows);
  transitionOnCopyQueue(copy, ResourceState::kCopySource, ResourceState::kCommon);
}

void CommandList::timestamp(uint32_t index) { device_.queue(queue_).recordTimestamp(*list_.Get(), index); }

void CommandList::close() {
  if (pixRuntime().endEvent != nullptr) pixRuntime().endEvent(list_.Get());
  device_.context().check(list_->Close(), "close a command list");
  closed_ = true;
}

CommandAllocator::CommandAllocator(const Device& device, QueueType queue, const std::string& name)
    : device_(device), queue_(queue), targetViews_(device.context()) {
  const Context& context = device.context();
  context.check(context.device().CreateCommandAllocator(toListType(queue), IID_PPV_ARGS(&allocator_)),
                "create a command allocator");
  setName(*allocator_.Get(), name);
}

frameplan::CommandList& CommandAllocator::openList(const std::string& name) {
  const Context& context = device_.context();
  if (opened_ < lists_.size()) {
    context.check(lists_[opened_]->handle()->Reset(allocator_.Get(), nullptr), "reset a command list");
  } else {
    ComPtr<ID3D12GraphicsCommandList> list;
    context.check(
        context.device().CreateCommandList(0, toListType(queue_), allocator_.Get(), nullptr, IID_PPV_ARGS(&list)),
        "create a command list");
    lists_.push_back(std::make_unique<CommandList>(device_, queue_, targetViews_, std::move(list)));
  }
  CommandList& list = *lists_[opened_++];
  list.begin(name);
  return list;
}

void CommandAllocator::reset() {
  std::erase_if(lists_, [](const auto& list) { return !list->isClosed(); });
  opened_ = 0;
  device_.context().check(allocator_->Reset(), "reset a command allocator");
}

}  // namespace frameplan::d3d12
