#include "vulkan/descriptors.h"

#include "vulkan/conversions.h"
#include "vulkan/resources.h"

namespace frameplan::vulkan {
namespace {

constexpr uint32_t kTexturesBinding = 0;
constexpr uint32_t kSamplersBinding = 1;
constexpr uint32_t kShadowSamplerBinding = 2;

using SetLayout = Owned<VkDescriptorSetLayout, &Functions::vkDestroyDescriptorSetLayout>;

VkDescriptorType typeAt(uint32_t binding) {
  if (table::kConstantBuffers.holds(binding)) return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  if (table::kTextures.holds(binding)) return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  if (table::kStorageTextures.holds(binding)) return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

VkSamplerCreateInfo shadowSamplerInfo() {
  VkSamplerCreateInfo info =
      convert(SamplerDesc{.mip = Filter::kNearest, .wrapU = Wrap::kClamp, .wrapV = Wrap::kClamp});
  info.compareEnable = VK_TRUE;
  info.compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL;
  return info;
}

SetLayout createBindlessLayout(const Context& context, VkSampler shadowSampler) {
  constexpr VkDescriptorBindingFlags kWrittenWhileInUse = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                                          VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                                          VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT;
  const std::array<VkDescriptorSetLayoutBinding, 3> bindings = {{
      {kTexturesBinding, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, limits::kBindlessTextures, Descriptors::kStages},
      {kSamplersBinding, VK_DESCRIPTOR_TYPE_SAMPLER, limits::kSamplers, Descriptors::kStages},
      {kShadowSamplerBinding, VK_DESCRIPTOR_TYPE_SAMPLER, 1, Descriptors::kStages, &shadowSampler},
  }};
  const std::array<VkDescriptorBindingFlags, 3> flags = {kWrittenWhileInUse, kWrittenWhileInUse, 0};
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flagsInfo{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .bindingCount = static_cast<uint32_t>(flags.size()),
      .pBindingFlags = flags.data()};
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .pNext = &flagsInfo,
                                             .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                                             .bindingCount = static_cast<uint32_t>(bindings.size()),
                                             .pBindings = bindings.data()};
  return {context, context.vkCreateDescriptorSetLayout, info, "create the bindless layout"};
}

SetLayout createTableLayout(const Context& context) {
  std::array<VkDescriptorSetLayoutBinding, table::kSize> bindings{};
  for (uint32_t binding = 0; binding < table::kSize; ++binding) {
    bindings.at(binding) = {binding, typeAt(binding), 1, Descriptors::kStages};
  }
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = table::kSize,
                                             .pBindings = bindings.data()};
  return {context, context.vkCreateDescriptorSetLayout, info, "create the table layout"};
}

Owned<VkPipelineLayout, &Functions::vkDestroyPipelineLayout> createPipelineLayout(
    const Context& context, const std::array<VkDescriptorSetLayout, 2>& sets) {
  const VkPushConstantRange constants{Descriptors::kStages, 0, limits::kConstantWords * sizeof(uint32_t)};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<uint32_t>(sets.size()),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &constants};
  return {context, context.vkCreatePipelineLayout, info, "create the pipeline layout"};
}

Owned<VkDescriptorPool, &Functions::vkDestroyDescriptorPool> createPool(const Context& context) {
  std::vector<VkDescriptorPoolSize> sizes = {{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, limits::kBindlessTextures},
                                             {VK_DESCRIPTOR_TYPE_SAMPLER, limits::kSamplers + 1}};
  for (uint32_t binding = 0; binding < table::kSize; ++binding) sizes.push_back({typeAt(binding), limits::kTables});
  const VkDescriptorPoolCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
      .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT | VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
      .maxSets = limits::kTables + 1,
      .poolSizeCount = static_cast<uint32_t>(sizes.size()),
      .pPoolSizes = sizes.data()};
  return {context, context.vkCreateDescriptorPool, info, "create the descriptor pool"};
}

VkDescriptorImageInfo imageInfo(const TextureView& view, bool storage) {
  return {VK_NULL_HANDLE, native(view.texture).view(view.dimension, view.range),
          storage ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
}

}  // namespace

Descriptors::Descriptors(const Context& context)
    : context_(context),
      shadowSampler_(context, context.vkCreateSampler, shadowSamplerInfo(), "create the shadow sampler"),
      bindlessLayout_(createBindlessLayout(context, shadowSampler_.get())),
      tableLayout_(createTableLayout(context)),
      pipelineLayout_(createPipelineLayout(context, {bindlessLayout_.get(), tableLayout_.get()})),
      pool_(createPool(context)),
      bindlessSet_(allocate(bindlessLayout_.get())),
      tableSets_(limits::kTables) {}

VkDescriptorSet Descriptors::allocate(VkDescriptorSetLayout layout) {
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_.get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(context_.vkAllocateDescriptorSets(context_.device, &info, &set), "allocate a descriptor set");
  return set;
}

VkDescriptorSet Descriptors::tableSet(uint32_t table) {
  const std::lock_guard lock(poolMutex_);
  VkDescriptorSet& set = tableSets_.at(table);
  if (set == VK_NULL_HANDLE) set = allocate(tableLayout_.get());
  return set;
}

void Descriptors::discardTableSet(uint32_t table) {
  const std::lock_guard lock(poolMutex_);
  VkDescriptorSet set = std::exchange(tableSets_.at(table), VK_NULL_HANDLE);
  if (set != VK_NULL_HANDLE) context_.vkFreeDescriptorSets(context_.device, pool_.get(), 1, &set);
}

void Descriptors::writeTable(uint32_t table, const TableEntries& entries) {
  // A binding that is not written keeps its old resource. Vulkan allows that, but the validation layer reports an error
  // when that resource is destroyed, as targets are after a resize.
  if (context_.validating) discardTableSet(table);
  VkDescriptorSet set = tableSet(table);
  std::array<VkDescriptorImageInfo, table::kSize> images{};
  std::array<VkDescriptorBufferInfo, table::kSize> buffers{};
  std::array<VkWriteDescriptorSet, table::kSize> writes{};
  uint32_t count = 0;
  for (uint32_t binding = 0; binding < table::kSize; ++binding) {
    const auto& [view, range] = entries.at(binding);
    if (view.texture != nullptr) {
      images.at(binding) = imageInfo(view, table::kStorageTextures.holds(binding));
    } else if (range.buffer != nullptr) {
      buffers.at(binding) = {native(range.buffer).get(), range.offset, range.size};
    } else {
      continue;
    }
    writes.at(count++) = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                          .dstSet = set,
                          .dstBinding = binding,
                          .descriptorCount = 1,
                          .descriptorType = typeAt(binding),
                          .pImageInfo = &images.at(binding),
                          .pBufferInfo = &buffers.at(binding)};
  }
  context_.vkUpdateDescriptorSets(context_.device, count, writes.data(), 0, nullptr);
}

void Descriptors::writeBindless(uint32_t binding, uint32_t slot, VkDescriptorType type,
                                const VkDescriptorImageInfo& image) {
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = bindlessSet_,
                                   .dstBinding = binding,
                                   .dstArrayElement = slot,
                                   .descriptorCount = 1,
                                   .descriptorType = type,
                                   .pImageInfo = &image};
  context_.vkUpdateDescriptorSets(context_.device, 1, &write, 0, nullptr);
}

void Descriptors::writeBindlessTexture(uint32_t slot, const TextureView& view) {
  writeBindless(kTexturesBinding, slot, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, imageInfo(view, false));
}

void Descriptors::writeSampler(uint32_t slot, const SamplerDesc& desc) {
  samplers_.emplace_back(context_, context_.vkCreateSampler, convert(desc), "create a sampler");
  writeBindless(kSamplersBinding, slot, VK_DESCRIPTOR_TYPE_SAMPLER, {.sampler = samplers_.back().get()});
}

}  // namespace frameplan::vulkan
