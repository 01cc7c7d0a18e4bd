#include "vulkan/conversions.h"

namespace frameplan::vulkan {
namespace {

// `values` follows the order of the enumeration in protocol.ts.
template <class Enum, class Value, size_t kCount>
Value pick(Enum key, const std::array<Value, kCount>& values) {
  static_assert(kCount == EnumNames<Enum>::kValues.size());
  return values.at(static_cast<size_t>(key));
}

}  // namespace

VkFilter convert(Filter filter) { return pick(filter, std::array{VK_FILTER_NEAREST, VK_FILTER_LINEAR}); }

VkSamplerAddressMode convert(Wrap wrap) {
  return pick(wrap, std::array{VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                               VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT});
}

Access convert(ResourceState state, QueueType queue) {
  constexpr VkPipelineStageFlags2 kRasterShaders =
      VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
  constexpr VkPipelineStageFlags2 kDepthTests =
      VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT;
  const VkPipelineStageFlags2 shaders =
      VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | (queue == QueueType::kGraphics ? kRasterShaders : 0);

  switch (state) {
    case ResourceState::kCommon:
      break;
    case ResourceState::kRenderTarget:
      return {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
              VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
              VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    case ResourceState::kDepthWrite:
      return {kDepthTests,
              VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
              VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    case ResourceState::kDepthRead:
      return {kDepthTests | shaders, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_SHADER_READ_BIT,
              VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
    case ResourceState::kShaderRead:
    case ResourceState::kComputeRead:
      return {shaders, VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_UNIFORM_READ_BIT, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
    case ResourceState::kStorage:
      return {shaders, VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT, VK_IMAGE_LAYOUT_GENERAL};
    case ResourceState::kCopySource:
      return {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
              VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    case ResourceState::kCopyDest:
      return {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
              VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
    case ResourceState::kGeometry:
      return {VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT, VK_ACCESS_2_INDEX_READ_BIT | VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT,
              VK_IMAGE_LAYOUT_UNDEFINED};
    case ResourceState::kIndirect:
      return {VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT, VK_IMAGE_LAYOUT_UNDEFINED};
  }
  return kAnyAccess;
}

VkFormat convert(Format format) {
  return pick(format, std::array{VK_FORMAT_R8_UNORM,
                                 VK_FORMAT_R8G8_UNORM,
                                 VK_FORMAT_R8G8B8A8_UNORM,
                                 VK_FORMAT_R8G8B8A8_SRGB,
                                 VK_FORMAT_B8G8R8A8_UNORM,
                                 VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                 VK_FORMAT_B10G11R11_UFLOAT_PACK32,
                                 VK_FORMAT_R16_SFLOAT,
                                 VK_FORMAT_R16G16_SFLOAT,
                                 VK_FORMAT_R16G16B16A16_SFLOAT,
                                 VK_FORMAT_R32_UINT,
                                 VK_FORMAT_R32_SFLOAT,
                                 VK_FORMAT_R32G32_SFLOAT,
                                 VK_FORMAT_R32G32B32A32_SFLOAT,
                                 VK_FORMAT_D16_UNORM,
                                 VK_FORMAT_D32_SFLOAT,
                                 VK_FORMAT_BC1_RGBA_UNORM_BLOCK,
                                 VK_FORMAT_BC1_RGBA_SRGB_BLOCK,
                                 VK_FORMAT_BC2_UNORM_BLOCK,
                                 VK_FORMAT_BC2_SRGB_BLOCK,
                                 VK_FORMAT_BC3_UNORM_BLOCK,
                                 VK_FORMAT_BC3_SRGB_BLOCK,
                                 VK_FORMAT_BC4_UNORM_BLOCK,
                                 VK_FORMAT_BC5_UNORM_BLOCK,
                                 VK_FORMAT_BC7_UNORM_BLOCK,
                                 VK_FORMAT_BC7_SRGB_BLOCK});
}

VkFormat convert(VertexFormat format) {
  return pick(format, std::array{VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT,
                                 VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32_UINT, VK_FORMAT_R8G8B8A8_UNORM});
}

VkPrimitiveTopology convert(Topology topology) {
  return pick(topology, std::array{VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
                                   VK_PRIMITIVE_TOPOLOGY_POINT_LIST});
}

VkCullModeFlags convert(CullMode mode) {
  return pick(mode, std::array{VK_CULL_MODE_NONE, VK_CULL_MODE_BACK_BIT, VK_CULL_MODE_FRONT_BIT});
}

VkCompareOp convert(Compare compare) {
  return pick(compare, std::array{VK_COMPARE_OP_ALWAYS, VK_COMPARE_OP_EQUAL, VK_COMPARE_OP_GREATER,
                                  VK_COMPARE_OP_GREATER_OR_EQUAL, VK_COMPARE_OP_LESS, VK_COMPARE_OP_LESS_OR_EQUAL});
}

VkImageViewType convert(ViewDimension dimension) {
  return pick(dimension, std::array{VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_VIEW_TYPE_3D});
}

VkPipelineColorBlendAttachmentState convert(Blend blend) {
  const VkBlendFactor kept = blend == Blend::kAdditive ? VK_BLEND_FACTOR_ONE : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
  return {.blendEnable = blend == Blend::kOpaque ? VK_FALSE : VK_TRUE,
          .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstColorBlendFactor = kept,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstAlphaBlendFactor = kept,
          .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                            VK_COLOR_COMPONENT_A_BIT};
}

VkSamplerCreateInfo convert(const SamplerDesc& desc) {
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = convert(desc.magnify),
          .minFilter = convert(desc.minify),
          .mipmapMode = desc.mip == Filter::kLinear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
          .addressModeU = convert(desc.wrapU),
          .addressModeV = convert(desc.wrapV),
          .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
          .anisotropyEnable = desc.anisotropy > 1 ? VK_TRUE : VK_FALSE,
          .maxAnisotropy = static_cast<float>(desc.anisotropy),
          .maxLod = VK_LOD_CLAMP_NONE};
}

VkImageSubresourceRange convert(const Subresources& range, Format format) {
  const VkImageAspectFlags aspect = isDepth(format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  return {aspect, range.mip, range.mipCount, range.layer, range.layerCount};
}

}  // namespace frameplan::vulkan
