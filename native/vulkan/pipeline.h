#pragma once

#include "vulkan/context.h"

namespace frameplan::vulkan {

class Pipeline final : public frameplan::Pipeline {
 public:
  Pipeline(const Context& context, VkPipelineLayout layout, const ComputePipelineDesc& desc);
  Pipeline(const Context& context, VkPipelineLayout layout, const GraphicsPipelineDesc& desc);

  [[nodiscard]] PipelineCacheData cacheData() const override;

  [[nodiscard]] VkPipeline get() const { return pipeline_.get(); }
  [[nodiscard]] VkPipelineBindPoint bindPoint() const { return bindPoint_; }

 private:
  const Context& context_;
  VkPipelineBindPoint bindPoint_;
  // Each pipeline has a cache of its own, to match D3D12's cached blobs.
  Owned<VkPipelineCache, &Functions::vkDestroyPipelineCache> cache_;
  Owned<VkPipeline, &Functions::vkDestroyPipeline> pipeline_;
};

}  // namespace frameplan::vulkan
