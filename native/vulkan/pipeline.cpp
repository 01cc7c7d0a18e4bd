#include "vulkan/pipeline.h"

#include "vulkan/conversions.h"

namespace frameplan::vulkan {
namespace {

class Stages {
 public:
  explicit Stages(const Context& context) : context_(context) {}

  void add(VkShaderStageFlagBits stage, const ShaderCode& code) {
    if (code.empty()) return;
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = code.size(),
                                        .pCode = reinterpret_cast<const uint32_t*>(code.data())};
    modules_.emplace_back(context_, context_.vkCreateShaderModule, info, "load a shader");
    infos_.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = stage,
                      .module = modules_.back().get(),
                      .pName = "main"});
  }

  [[nodiscard]] const std::vector<VkPipelineShaderStageCreateInfo>& infos() const { return infos_; }

 private:
  const Context& context_;
  std::vector<Owned<VkShaderModule, &Functions::vkDestroyShaderModule>> modules_;
  std::vector<VkPipelineShaderStageCreateInfo> infos_;
};

template <class Element>
uint32_t countOf(const std::vector<Element>& elements) {
  return static_cast<uint32_t>(elements.size());
}

Owned<VkPipelineCache, &Functions::vkDestroyPipelineCache> createCache(const Context& context,
                                                                       const PipelineCacheData& data) {
  const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize = data.size(),
                                       .pInitialData = data.empty() ? nullptr : data.data()};
  return {context, context.vkCreatePipelineCache, info, "create a pipeline cache"};
}

VkPipeline create(const Context& context, VkPipelineLayout layout, VkPipelineCache cache,
                  const ComputePipelineDesc& desc) {
  Stages stages(context);
  stages.add(VK_SHADER_STAGE_COMPUTE_BIT, desc.compute);
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages.infos().front(), .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(context.vkCreateComputePipelines(context.device, cache, 1, &info, nullptr, &pipeline),
        "create a compute pipeline");
  return pipeline;
}

VkPipeline create(const Context& context, VkPipelineLayout layout, VkPipelineCache cache,
                  const GraphicsPipelineDesc& desc) {
  Stages stages(context);
  stages.add(VK_SHADER_STAGE_VERTEX_BIT, desc.vertex);
  stages.add(VK_SHADER_STAGE_FRAGMENT_BIT, desc.fragment);

  std::vector<VkVertexInputBindingDescription> streams;
  for (const auto& [stride, perInstance] : desc.streams) {
    streams.push_back(
        {countOf(streams), stride, perInstance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
  }
  std::vector<VkVertexInputAttributeDescription> attributes;
  for (const VertexAttribute& attribute : desc.attributes) {
    attributes.push_back({attribute.location, attribute.stream, convert(attribute.format), attribute.offset});
  }
  std::vector<VkFormat> colorFormats;
  for (const Format format : desc.colorFormats) colorFormats.push_back(convert(format));
  const std::vector blends(colorFormats.size(), convert(desc.blend));
  const std::vector dynamicStates = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};

  const VkPipelineRenderingCreateInfo targets{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = countOf(colorFormats),
      .pColorAttachmentFormats = colorFormats.data(),
      .depthAttachmentFormat = desc.depthFormat ? convert(*desc.depthFormat) : VK_FORMAT_UNDEFINED};
  const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                   .vertexBindingDescriptionCount = countOf(streams),
                                                   .pVertexBindingDescriptions = streams.data(),
                                                   .vertexAttributeDescriptionCount = countOf(attributes),
                                                   .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = convert(desc.topology)};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .depthClampEnable = desc.depthClamp ? VK_TRUE : VK_FALSE,
      .cullMode = convert(desc.cull),
      .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
      .depthBiasEnable = desc.slopeBias != 0 ? VK_TRUE : VK_FALSE,
      .depthBiasSlopeFactor = desc.slopeBias,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = desc.depthFormat ? VK_TRUE : VK_FALSE,
                                                    .depthWriteEnable = desc.depthWrite ? VK_TRUE : VK_FALSE,
                                                    .depthCompareOp = convert(desc.depthCompare)};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = countOf(blends),
                                                  .pAttachments = blends.data()};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = countOf(dynamicStates),
                                                 .pDynamicStates = dynamicStates.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &targets,
                                          .stageCount = countOf(stages.infos()),
                                          .pStages = stages.infos().data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &multisample,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(context.vkCreateGraphicsPipelines(context.device, cache, 1, &info, nullptr, &pipeline),
        "create a graphics pipeline");
  return pipeline;
}

}  // namespace

Pipeline::Pipeline(const Context& context, VkPipelineLayout layout, const ComputePipelineDesc& desc)
    : context_(context),
      bindPoint_(VK_PIPELINE_BIND_POINT_COMPUTE),
      cache_(createCache(context, desc.cacheData)),
      pipeline_(context, create(context, layout, cache_.get(), desc)) {
  context.name(VK_OBJECT_TYPE_PIPELINE, get(), desc.name);
}

Pipeline::Pipeline(const Context& context, VkPipelineLayout layout, const GraphicsPipelineDesc& desc)
    : context_(context),
      bindPoint_(VK_PIPELINE_BIND_POINT_GRAPHICS),
      cache_(createCache(context, desc.cacheData)),
      pipeline_(context, create(context, layout, cache_.get(), desc)) {
  context.name(VK_OBJECT_TYPE_PIPELINE, get(), desc.name);
}

PipelineCacheData Pipeline::cacheData() const {
  size_t size = 0;
  if (context_.vkGetPipelineCacheData(context_.device, cache_.get(), &size, nullptr) != VK_SUCCESS) return {};
  PipelineCacheData data(size);
  if (context_.vkGetPipelineCacheData(context_.device, cache_.get(), &size, data.data()) != VK_SUCCESS) return {};
  data.resize(size);
  return data;
}

}  // namespace frameplan::vulkan
