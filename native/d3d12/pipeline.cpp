#include "d3d12/pipeline.h"

#include "d3d12/conversions.h"
#include "error.h"
#include "shader/hlsl-linkage.h"
#include "shader/hlsl-translator.h"

namespace frameplan::d3d12 {
namespace {

D3D12_DESCRIPTOR_RANGE tableRange(D3D12_DESCRIPTOR_RANGE_TYPE type, table::Range bindings) {
  return {type, bindings.count, bindings.first, hlsl::kTableSpace, bindings.first};
}

D3D12_ROOT_PARAMETER tableParameter(std::span<const D3D12_DESCRIPTOR_RANGE> ranges) {
  D3D12_ROOT_PARAMETER parameter{D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE};
  parameter.DescriptorTable = {static_cast<UINT>(ranges.size()), ranges.data()};
  return parameter;
}

constexpr D3D12_STATIC_SAMPLER_DESC kShadowSampler{
    .Filter = D3D12_FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT,
    .AddressU = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
    .AddressV = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
    .AddressW = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
    .MaxAnisotropy = 1,
    .ComparisonFunc = D3D12_COMPARISON_FUNC_GREATER_EQUAL,
    .MaxLOD = D3D12_FLOAT32_MAX,
    .ShaderRegister = hlsl::kShadowSampler,
    .RegisterSpace = hlsl::kGlobalSpace,
};

D3D12_SHADER_BYTECODE bytecode(const ShaderCode& code) { return {code.empty() ? nullptr : code.data(), code.size()}; }

D3D12_CACHED_PIPELINE_STATE cachedState(const PipelineCacheData& data) {
  return {data.empty() ? nullptr : data.data(), data.size()};
}

std::vector<D3D12_INPUT_ELEMENT_DESC> inputElements(const GraphicsPipelineDesc& desc) {
  std::vector<D3D12_INPUT_ELEMENT_DESC> elements;
  for (const auto& [location, stream, offset, format] : desc.attributes) {
    const bool perInstance = desc.streams.at(stream).perInstance;
    elements.push_back(
        {hlsl::kAttributeSemantic, location, toFormat(format), stream, offset,
         perInstance ? D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA : D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA,
         perInstance ? 1U : 0U});
  }
  return elements;
}

// The first target's blend applies to all. Fields that are switched off must still hold valid values.
D3D12_BLEND_DESC blendState(Blend blend) {
  D3D12_BLEND kept = D3D12_BLEND_ZERO;
  if (blend == Blend::kPremultiplied) kept = D3D12_BLEND_INV_SRC_ALPHA;
  if (blend == Blend::kAdditive) kept = D3D12_BLEND_ONE;
  const D3D12_RENDER_TARGET_BLEND_DESC target{
      .BlendEnable = blend != Blend::kOpaque,
      .SrcBlend = D3D12_BLEND_ONE,
      .DestBlend = kept,
      .BlendOp = D3D12_BLEND_OP_ADD,
      .SrcBlendAlpha = D3D12_BLEND_ONE,
      .DestBlendAlpha = kept,
      .BlendOpAlpha = D3D12_BLEND_OP_ADD,
      .LogicOp = D3D12_LOGIC_OP_NOOP,
      .RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
  };
  D3D12_BLEND_DESC state{};
  std::ranges::fill(state.RenderTarget, target);
  return state;
}

D3D12_DEPTH_STENCIL_DESC depthState(const GraphicsPipelineDesc& desc) {
  constexpr D3D12_DEPTH_STENCILOP_DESC kNoStencil{D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
                                                  D3D12_COMPARISON_FUNC_ALWAYS};
  return {
      .DepthEnable = desc.depthFormat.has_value(),
      .DepthWriteMask = desc.depthWrite ? D3D12_DEPTH_WRITE_MASK_ALL : D3D12_DEPTH_WRITE_MASK_ZERO,
      .DepthFunc = toComparison(desc.depthCompare),
      .FrontFace = kNoStencil,
      .BackFace = kNoStencil,
  };
}

}  // namespace

// Version 1.0 treats all descriptors as volatile, so a bindless slot may be written while lists are in flight.
ComPtr<ID3D12RootSignature> createRootSignature(const Context& context) {
  constexpr UINT kUnbounded = UINT_MAX;
  const std::array tableRanges = {
      tableRange(D3D12_DESCRIPTOR_RANGE_TYPE_CBV, table::kConstantBuffers),
      tableRange(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, table::kTextures),
      tableRange(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, table::kReadBuffers),
      tableRange(D3D12_DESCRIPTOR_RANGE_TYPE_UAV, table::kStorageTextures),
      tableRange(D3D12_DESCRIPTOR_RANGE_TYPE_UAV, table::kStorageBuffers),
  };
  const D3D12_DESCRIPTOR_RANGE bindless{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, kUnbounded, 0, hlsl::kGlobalSpace};
  const D3D12_DESCRIPTOR_RANGE samplers{D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, limits::kSamplers, 0, hlsl::kGlobalSpace};

  std::array<D3D12_ROOT_PARAMETER, kRootParameterCount> parameters{};
  parameters[kRootConstants].ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
  parameters[kRootConstants].Constants = {0, hlsl::kGlobalSpace, limits::kConstantWords};
  parameters[kRootTable] = tableParameter(tableRanges);
  parameters[kRootBindlessTextures] = tableParameter({&bindless, 1});
  parameters[kRootSamplers] = tableParameter({&samplers, 1});
  const D3D12_ROOT_SIGNATURE_DESC desc{kRootParameterCount, parameters.data(), 1, &kShadowSampler,
                                       D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};

  ComPtr<ID3DBlob> serialized;
  ComPtr<ID3DBlob> log;
  if (FAILED(library().serializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &serialized, &log))) {
    throw Error(ErrorCode::kDriverFailed, "Direct3D 12 refused the root signature: " + textOf(log.Get()));
  }
  ComPtr<ID3D12RootSignature> signature;
  context.check(context.device().CreateRootSignature(0, serialized->GetBufferPointer(), serialized->GetBufferSize(),
                                                     IID_PPV_ARGS(&signature)),
                "create the root signature");
  setName(*signature.Get(), "frameplan");
  return signature;
}

Pipeline::Pipeline(const Context& context, ID3D12RootSignature* signature, const ComputePipelineDesc& desc) {
  const D3D12_COMPUTE_PIPELINE_STATE_DESC state{
      .pRootSignature = signature, .CS = bytecode(desc.compute), .CachedPSO = cachedState(desc.cacheData)};
  context.check(context.device().CreateComputePipelineState(&state, IID_PPV_ARGS(&state_)),
                "create pipeline \"" + desc.name + '"');
  setName(*state_.Get(), desc.name);
}

Pipeline::Pipeline(const Context& context, ID3D12RootSignature* signature, const GraphicsPipelineDesc& desc)
    : topology_(toTopology(desc.topology)) {
  hlsl::checkLinkage(desc);
  const auto elements = inputElements(desc);
  D3D12_GRAPHICS_PIPELINE_STATE_DESC state{
      .pRootSignature = signature,
      .VS = bytecode(desc.vertex),
      .PS = bytecode(desc.fragment),
      .BlendState = blendState(desc.blend),
      .SampleMask = UINT_MAX,
      .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                          .CullMode = toCullMode(desc.cull),
                          .FrontCounterClockwise = TRUE,
                          .SlopeScaledDepthBias = desc.slopeBias,
                          .DepthClipEnable = !desc.depthClamp},
      .DepthStencilState = depthState(desc),
      .InputLayout = {elements.data(), static_cast<UINT>(elements.size())},
      .PrimitiveTopologyType = toTopologyType(desc.topology),
      .NumRenderTargets = static_cast<UINT>(desc.colorFormats.size()),
      .DSVFormat = desc.depthFormat ? toFormat(*desc.depthFormat) : DXGI_FORMAT_UNKNOWN,
      .SampleDesc = {.Count = 1},
      .CachedPSO = cachedState(desc.cacheData),
  };
  std::ranges::transform(desc.colorFormats, state.RTVFormats, [](Format format) { return toFormat(format); });
  context.check(context.device().CreateGraphicsPipelineState(&state, IID_PPV_ARGS(&state_)),
                "create pipeline \"" + desc.name + '"');
  setName(*state_.Get(), desc.name);
}

// Wine does not implement cached blobs.
PipelineCacheData Pipeline::cacheData() const {
  ComPtr<ID3DBlob> blob;
  if (FAILED(state_->GetCachedBlob(&blob))) return {};
  const std::span bytes(static_cast<const uint8_t*>(blob->GetBufferPointer()), blob->GetBufferSize());
  return {bytes.begin(), bytes.end()};
}

}  // namespace frameplan::d3d12
