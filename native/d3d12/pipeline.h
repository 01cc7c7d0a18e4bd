// The one root signature, and the pipelines that share it.
#pragma once

#include "backend.h"
#include "d3d12/context.h"

namespace frameplan::d3d12 {

// Ordered by how often they change, most often first, because hardware keeps the first ones in its fastest storage.
enum RootParameter : UINT { kRootConstants, kRootTable, kRootBindlessTextures, kRootSamplers, kRootParameterCount };

ComPtr<ID3D12RootSignature> createRootSignature(const Context& context);

class Pipeline final : public frameplan::Pipeline {
 public:
  Pipeline(const Context& context, ID3D12RootSignature* signature, const ComputePipelineDesc& desc);
  Pipeline(const Context& context, ID3D12RootSignature* signature, const GraphicsPipelineDesc& desc);

  [[nodiscard]] PipelineCacheData cacheData() const override;

  [[nodiscard]] ID3D12PipelineState* handle() const { return state_.Get(); }
  [[nodiscard]] bool isCompute() const { return topology_ == D3D_PRIMITIVE_TOPOLOGY_UNDEFINED; }
  [[nodiscard]] D3D12_PRIMITIVE_TOPOLOGY topology() const { return topology_; }

 private:
  ComPtr<ID3D12PipelineState> state_;
  D3D12_PRIMITIVE_TOPOLOGY topology_ = D3D_PRIMITIVE_TOPOLOGY_UNDEFINED;
};

}  // namespace frameplan::d3d12
