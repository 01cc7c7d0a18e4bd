// Conversions from the engine's enumerations to Vulkan's.
#pragma once

#include "vulkan/library.h"

namespace frameplan::vulkan {

struct Access {
  VkPipelineStageFlags2 stages;
  VkAccessFlags2 access;
  VkImageLayout layout;
};

inline constexpr Access kAnyAccess = {VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                      VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                                      VK_IMAGE_LAYOUT_GENERAL};

VkFilter convert(Filter filter);
VkSamplerAddressMode convert(Wrap wrap);
Access convert(ResourceState state, QueueType queue);
VkFormat convert(Format format);
VkFormat convert(VertexFormat format);
VkPrimitiveTopology convert(Topology topology);
VkCullModeFlags convert(CullMode mode);
VkCompareOp convert(Compare compare);
VkImageViewType convert(ViewDimension dimension);
VkPipelineColorBlendAttachmentState convert(Blend blend);
VkSamplerCreateInfo convert(const SamplerDesc& desc);
VkImageSubresourceRange convert(const Subresources& range, Format format);

}  // namespace frameplan::vulkan
