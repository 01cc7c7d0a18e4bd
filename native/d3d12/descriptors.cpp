#include "d3d12/descriptors.h"

#include "d3d12/conversions.h"
#include "d3d12/resources.h"

namespace frameplan::d3d12 {
namespace {

using CpuHandle = D3D12_CPU_DESCRIPTOR_HANDLE;

constexpr auto kViews = D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV;
constexpr auto kShaderVisible = D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE;
constexpr UINT kWordBytes = sizeof(uint32_t);

// Each writer below makes a null view when it is given no resource.
ID3D12Resource* resourceOf(const TextureView& view) { return view.texture ? native(*view.texture).handle() : nullptr; }
ID3D12Resource* resourceOf(const BufferRange& range) { return range.buffer ? native(*range.buffer).handle() : nullptr; }

// A null view still needs a valid description, so it has at least one element.
UINT wordsOf(const BufferRange& range) { return std::max(range.size / kWordBytes, 1U); }

DXGI_FORMAT formatOf(const TextureView& view) {
  return view.texture ? toShaderFormat(native(*view.texture).desc().format) : DXGI_FORMAT_R32_FLOAT;
}

void writeSampledTexture(ID3D12Device& device, const TextureView& view, CpuHandle destination) {
  const auto& [mip, mipCount, layer, layerCount] = view.range;
  D3D12_SHADER_RESOURCE_VIEW_DESC desc{.Format = formatOf(view),
                                       .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
  switch (view.dimension) {
    case ViewDimension::kPlane:
      desc.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2D;
      desc.Texture2D = {mip, mipCount};
      break;
    case ViewDimension::kArray:
      desc.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DARRAY;
      desc.Texture2DArray = {mip, mipCount, layer, layerCount};
      break;
    case ViewDimension::kVolume:
      desc.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE3D;
      desc.Texture3D = {mip, mipCount};
      break;
  }
  device.CreateShaderResourceView(resourceOf(view), &desc, destination);
}

void writeStorageTexture(ID3D12Device& device, const TextureView& view, CpuHandle destination) {
  constexpr UINT kAllSlices = UINT_MAX;
  D3D12_UNORDERED_ACCESS_VIEW_DESC desc{.Format = formatOf(view)};
  switch (view.dimension) {
    case ViewDimension::kPlane:
      desc.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE2D;
      desc.Texture2D = {view.range.mip};
      break;
    case ViewDimension::kArray:
      desc.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE2DARRAY;
      desc.Texture2DArray = {view.range.mip, view.range.layer, view.range.layerCount};
      break;
    case ViewDimension::kVolume:
      desc.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE3D;
      desc.Texture3D = {view.range.mip, 0, kAllSlices};
      break;
  }
  device.CreateUnorderedAccessView(resourceOf(view), nullptr, &desc, destination);
}

void writeConstantBuffer(ID3D12Device& device, const BufferRange& range, CpuHandle destination) {
  const D3D12_CONSTANT_BUFFER_VIEW_DESC desc{range.buffer ? native(*range.buffer).address() + range.offset : 0,
                                             range.size};
  device.CreateConstantBufferView(&desc, destination);
}

// Storage buffers reach HLSL as byte address buffers, which take raw views.
void writeReadBuffer(ID3D12Device& device, const BufferRange& range, CpuHandle destination) {
  D3D12_SHADER_RESOURCE_VIEW_DESC desc{DXGI_FORMAT_R32_TYPELESS, D3D12_SRV_DIMENSION_BUFFER,
                                       D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
  desc.Buffer = {
      .FirstElement = range.offset / kWordBytes, .NumElements = wordsOf(range), .Flags = D3D12_BUFFER_SRV_FLAG_RAW};
  device.CreateShaderResourceView(resourceOf(range), &desc, destination);
}

void writeStorageBuffer(ID3D12Device& device, const BufferRange& range, CpuHandle destination) {
  D3D12_UNORDERED_ACCESS_VIEW_DESC desc{DXGI_FORMAT_R32_TYPELESS, D3D12_UAV_DIMENSION_BUFFER};
  desc.Buffer = {
      .FirstElement = range.offset / kWordBytes, .NumElements = wordsOf(range), .Flags = D3D12_BUFFER_UAV_FLAG_RAW};
  device.CreateUnorderedAccessView(resourceOf(range), nullptr, &desc, destination);
}

void writeEntry(ID3D12Device& device, uint32_t binding, const TableEntry& entry, CpuHandle destination) {
  if (table::kConstantBuffers.holds(binding)) writeConstantBuffer(device, entry.range, destination);
  if (table::kTextures.holds(binding)) writeSampledTexture(device, entry.view, destination);
  if (table::kReadBuffers.holds(binding)) writeReadBuffer(device, entry.range, destination);
  if (table::kStorageTextures.holds(binding)) writeStorageTexture(device, entry.view, destination);
  if (table::kStorageBuffers.holds(binding)) writeStorageBuffer(device, entry.range, destination);
}

}  // namespace

DescriptorHeap::DescriptorHeap(const Context& context, const D3D12_DESCRIPTOR_HEAP_DESC& desc, const std::string& name)
    : stride_(context.device().GetDescriptorHandleIncrementSize(desc.Type)) {
  context.check(context.device().CreateDescriptorHeap(&desc, IID_PPV_ARGS(&heap_)), "create the heap of " + name);
  setName(*heap_.Get(), name);
  cpu_ = heap_->GetCPUDescriptorHandleForHeapStart();
  if (desc.Flags == kShaderVisible) gpu_ = heap_->GetGPUDescriptorHandleForHeapStart();
}

Descriptors::Descriptors(const Context& context)
    : device_(context.device()),
      views_(context, {kViews, kFirstBindless + limits::kBindlessTextures, kShaderVisible}, "shader views"),
      samplers_(context, {D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, limits::kSamplers, kShaderVisible}, "samplers"),
      nulls_(context, {kViews, table::kSize}, "null views") {
  for (uint32_t binding = 0; binding < table::kSize; ++binding) writeEntry(device_, binding, {}, nulls_.cpu(binding));
  writeTable(kEmptyTable, {});
}

void Descriptors::writeBindlessTexture(uint32_t slot, const TextureView& view) const {
  const std::lock_guard lock(bindlessLock_);
  writeSampledTexture(device_, view, views_.cpu(kFirstBindless + slot));
}

void Descriptors::writeSampler(uint32_t slot, const SamplerDesc& desc) const {
  const D3D12_SAMPLER_DESC sampler = toSamplerDesc(desc);
  device_.CreateSampler(&sampler, samplers_.cpu(slot));
}

void Descriptors::writeTable(uint32_t index, const TableEntries& entries) const {
  const uint32_t first = index * table::kSize;
  // Binding tier 2 requires every CBV and UAV in a bound table to be initialized, even if the shader does not use it.
  device_.CopyDescriptorsSimple(table::kSize, views_.cpu(first), nulls_.cpu(0), kViews);
  for (uint32_t binding = 0; binding < table::kSize; ++binding) {
    const TableEntry& entry = entries.at(binding);
    if (entry.view.texture || entry.range.buffer) writeEntry(device_, binding, entry, views_.cpu(first + binding));
  }
}

void Descriptors::bindHeaps(ID3D12GraphicsCommandList& list) const {
  const std::array heaps = {views_.handle(), samplers_.handle()};
  list.SetDescriptorHeaps(static_cast<UINT>(heaps.size()), heaps.data());
}

TargetViews::TargetViews(const Context& context)
    : device_(context.device()),
      colors_(context, {D3D12_DESCRIPTOR_HEAP_TYPE_RTV, limits::kColorTargets}, "colour target views"),
      depth_(context, {D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1}, "depth target views") {}

CpuHandle TargetViews::writeColor(uint32_t slot, const Target& target) const {
  const Texture& texture = native(*target.texture);
  D3D12_RENDER_TARGET_VIEW_DESC desc{toFormat(texture.desc().format), D3D12_RTV_DIMENSION_TEXTURE2DARRAY};
  desc.Texture2DArray = {target.mip, target.layer, 1};
  device_.CreateRenderTargetView(texture.handle(), &desc, colors_.cpu(slot));
  return colors_.cpu(slot);
}

CpuHandle TargetViews::writeDepth(const Target& target) const {
  const Texture& texture = native(*target.texture);
  D3D12_DEPTH_STENCIL_VIEW_DESC desc{toFormat(texture.desc().format), D3D12_DSV_DIMENSION_TEXTURE2DARRAY,
                                     target.readOnly ? D3D12_DSV_FLAG_READ_ONLY_DEPTH : D3D12_DSV_FLAG_NONE};
  desc.Texture2DArray = {target.mip, target.layer, 1};
  device_.CreateDepthStencilView(texture.handle(), &desc, depth_.cpu(0));
  return depth_.cpu(0);
}

}  // namespace frameplan::d3d12
