#include "d3d12/conversions.h"

namespace frameplan::d3d12 {
namespace {

// The choices are in the enumeration's order. A value added to the protocol fails to compile until it is listed.
template <class Enum, class Choice, size_t kCount>
Choice pick(Enum value, const Choice (&choices)[kCount]) {
  static_assert(kCount == EnumNames<Enum>::kValues.size());
  return choices[static_cast<size_t>(value)];
}

D3D12_TEXTURE_ADDRESS_MODE toAddressMode(Wrap wrap) {
  return pick(wrap,
              {D3D12_TEXTURE_ADDRESS_MODE_WRAP, D3D12_TEXTURE_ADDRESS_MODE_CLAMP, D3D12_TEXTURE_ADDRESS_MODE_MIRROR});
}

D3D12_FILTER toFilter(const SamplerDesc& desc) {
  const auto linear = [](Filter filter, D3D12_FILTER bit) { return filter == Filter::kLinear ? int{bit} : 0; };
  const auto filter = static_cast<D3D12_FILTER>(linear(desc.minify, D3D12_FILTER_MIN_LINEAR_MAG_MIP_POINT) |
                                                linear(desc.magnify, D3D12_FILTER_MIN_POINT_MAG_LINEAR_MIP_POINT) |
                                                linear(desc.mip, D3D12_FILTER_MIN_MAG_POINT_MIP_LINEAR));
  // Anisotropy would turn a nearest filter into a linear one.
  return desc.anisotropy > 1 && filter == D3D12_FILTER_MIN_MAG_MIP_LINEAR ? D3D12_FILTER_ANISOTROPIC : filter;
}

}  // namespace

DXGI_FORMAT toFormat(Format format) {
  return pick(format, {DXGI_FORMAT_R8_UNORM,        DXGI_FORMAT_R8G8_UNORM,
                       DXGI_FORMAT_R8G8B8A8_UNORM,  DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                       DXGI_FORMAT_B8G8R8A8_UNORM,  DXGI_FORMAT_R10G10B10A2_UNORM,
                       DXGI_FORMAT_R11G11B10_FLOAT, DXGI_FORMAT_R16_FLOAT,
                       DXGI_FORMAT_R16G16_FLOAT,    DXGI_FORMAT_R16G16B16A16_FLOAT,
                       DXGI_FORMAT_R32_UINT,        DXGI_FORMAT_R32_FLOAT,
                       DXGI_FORMAT_R32G32_FLOAT,    DXGI_FORMAT_R32G32B32A32_FLOAT,
                       DXGI_FORMAT_D16_UNORM,       DXGI_FORMAT_D32_FLOAT,
                       DXGI_FORMAT_BC1_UNORM,       DXGI_FORMAT_BC1_UNORM_SRGB,
                       DXGI_FORMAT_BC2_UNORM,       DXGI_FORMAT_BC2_UNORM_SRGB,
                       DXGI_FORMAT_BC3_UNORM,       DXGI_FORMAT_BC3_UNORM_SRGB,
                       DXGI_FORMAT_BC4_UNORM,       DXGI_FORMAT_BC5_UNORM,
                       DXGI_FORMAT_BC7_UNORM,       DXGI_FORMAT_BC7_UNORM_SRGB});
}

DXGI_FORMAT toResourceFormat(Format format) {
  if (!isDepth(format)) return toFormat(format);
  return format == Format::kDepth16 ? DXGI_FORMAT_R16_TYPELESS : DXGI_FORMAT_R32_TYPELESS;
}

DXGI_FORMAT toShaderFormat(Format format) {
  if (!isDepth(format)) return toFormat(format);
  return format == Format::kDepth16 ? DXGI_FORMAT_R16_UNORM : DXGI_FORMAT_R32_FLOAT;
}

DXGI_FORMAT toFormat(VertexFormat format) {
  return pick(format, {DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32G32_FLOAT, DXGI_FORMAT_R32G32B32_FLOAT,
                       DXGI_FORMAT_R32G32B32A32_FLOAT, DXGI_FORMAT_R32_UINT, DXGI_FORMAT_R8G8B8A8_UNORM});
}

D3D12_RESOURCE_STATES toTextureState(ResourceState state) {
  const auto anyShader = D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
  return pick(state,
              {D3D12_RESOURCE_STATE_COMMON, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_DEPTH_WRITE,
               D3D12_RESOURCE_STATE_DEPTH_READ | anyShader, anyShader, D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE,
               D3D12_RESOURCE_STATE_UNORDERED_ACCESS, D3D12_RESOURCE_STATE_COPY_SOURCE, D3D12_RESOURCE_STATE_COPY_DEST,
               D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER | D3D12_RESOURCE_STATE_INDEX_BUFFER,
               D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT});
}

// A buffer that shaders read may be bound as constants too.
D3D12_RESOURCE_STATES toBufferState(ResourceState state) {
  const bool read = state == ResourceState::kShaderRead || state == ResourceState::kComputeRead;
  return read ? toTextureState(state) | D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER : toTextureState(state);
}

D3D12_COMMAND_LIST_TYPE toListType(QueueType queue) {
  return pick(queue, {D3D12_COMMAND_LIST_TYPE_DIRECT, D3D12_COMMAND_LIST_TYPE_COMPUTE, D3D12_COMMAND_LIST_TYPE_COPY});
}

D3D12_HEAP_TYPE toHeapType(MemoryKind memory) {
  return pick(memory, {D3D12_HEAP_TYPE_DEFAULT, D3D12_HEAP_TYPE_UPLOAD, D3D12_HEAP_TYPE_READBACK});
}

D3D12_HEAP_FLAGS toHeapFlags(HeapContents contents) {
  return pick(contents, {D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS, D3D12_HEAP_FLAG_ALLOW_ONLY_RT_DS_TEXTURES,
                         D3D12_HEAP_FLAG_ALLOW_ONLY_NON_RT_DS_TEXTURES});
}

D3D12_COMPARISON_FUNC toComparison(Compare compare) {
  return pick(compare,
              {D3D12_COMPARISON_FUNC_ALWAYS, D3D12_COMPARISON_FUNC_EQUAL, D3D12_COMPARISON_FUNC_GREATER,
               D3D12_COMPARISON_FUNC_GREATER_EQUAL, D3D12_COMPARISON_FUNC_LESS, D3D12_COMPARISON_FUNC_LESS_EQUAL});
}

D3D12_CULL_MODE toCullMode(CullMode cull) {
  return pick(cull, {D3D12_CULL_MODE_NONE, D3D12_CULL_MODE_BACK, D3D12_CULL_MODE_FRONT});
}

D3D12_PRIMITIVE_TOPOLOGY toTopology(Topology topology) {
  return pick(topology,
              {D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST, D3D_PRIMITIVE_TOPOLOGY_LINELIST, D3D_PRIMITIVE_TOPOLOGY_POINTLIST});
}

D3D12_PRIMITIVE_TOPOLOGY_TYPE toTopologyType(Topology topology) {
  return pick(topology, {D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE, D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE,
                         D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT});
}

D3D12_RESOURCE_DESC toResourceDesc(const BufferDesc& desc) {
  return {
      .Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
      .Width = desc.size,
      .Height = 1,
      .DepthOrArraySize = 1,
      .MipLevels = 1,
      .Format = DXGI_FORMAT_UNKNOWN,
      .SampleDesc = {.Count = 1},
      .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
      .Flags =
          desc.memory == MemoryKind::kDevice ? D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS : D3D12_RESOURCE_FLAG_NONE,
  };
}

D3D12_RESOURCE_DESC toResourceDesc(const TextureDesc& desc) {
  D3D12_RESOURCE_FLAGS flags = D3D12_RESOURCE_FLAG_NONE;
  if (desc.allows(TextureUsage::kStorage)) flags |= D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
  if (desc.allows(TextureUsage::kTarget)) {
    flags |= isDepth(desc.format) ? D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL : D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
  }
  return {
      .Dimension = desc.isVolume() ? D3D12_RESOURCE_DIMENSION_TEXTURE3D : D3D12_RESOURCE_DIMENSION_TEXTURE2D,
      .Width = desc.width,
      .Height = desc.height,
      .DepthOrArraySize = static_cast<UINT16>(desc.isVolume() ? desc.depth : desc.layers),
      .MipLevels = static_cast<UINT16>(desc.mips),
      .Format = toResourceFormat(desc.format),
      .SampleDesc = {.Count = 1},
      .Layout = D3D12_TEXTURE_LAYOUT_UNKNOWN,
      .Flags = flags,
  };
}

D3D12_SAMPLER_DESC toSamplerDesc(const SamplerDesc& desc) {
  return {
      .Filter = toFilter(desc),
      .AddressU = toAddressMode(desc.wrapU),
      .AddressV = toAddressMode(desc.wrapV),
      .AddressW = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
      .MaxAnisotropy = desc.anisotropy,
      .ComparisonFunc = D3D12_COMPARISON_FUNC_NEVER,
      .MaxLOD = D3D12_FLOAT32_MAX,
  };
}

}  // namespace frameplan::d3d12
