#include "rig.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

namespace {

constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;

// Every vkCreate call has this shape.
template <class Parent, class Info, class Handle>
Handle create(VkResult(VKAPI_PTR* function)(Parent, const Info*, const VkAllocationCallbacks*, Handle*), Parent parent,
              const std::type_identity_t<Info>& info) {
  Handle handle{};
  check(function(parent, &info, nullptr, &handle));
  return handle;
}

VkPhysicalDevice findAdapter(const std::string& name) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  check(vkCreateInstance(&info, nullptr, &instance));
  uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance, &count, nullptr));
  std::vector<VkPhysicalDevice> adapters(count);
  check(vkEnumeratePhysicalDevices(instance, &count, adapters.data()));
  for (VkPhysicalDevice adapter : adapters) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(adapter, &properties);
    if (name == properties.deviceName) return adapter;
  }
  throw std::runtime_error("Vulkan has no adapter named " + name);
}

}  // namespace

void check(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("a Vulkan call failed with " + std::to_string(result));
}

Rig::Rig(const std::string& adapterName, uint32_t side) {
  openDevice(adapterName);
  createTarget(side);
  createPipeline(side);
}

void Rig::openDevice(const std::string& adapterName) {
  VkPhysicalDevice adapter = findAdapter(adapterName);
  vkGetPhysicalDeviceMemoryProperties(adapter, &memory_);
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(adapter, &properties);
  msPerTick = properties.limits.timestampPeriod / 1e6;
  std::array<VkQueueFamilyProperties, 16> families{};
  auto count = static_cast<uint32_t>(families.size());
  vkGetPhysicalDeviceQueueFamilyProperties(adapter, &count, families.data());
  while ((families.at(family_).queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) ++family_;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = family_,
                                       .queueCount = 1,
                                       .pQueuePriorities = &priority};
  const VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                  .dynamicRendering = VK_TRUE};
  device = create(vkCreateDevice, adapter,
                  {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                   .pNext = &features,
                   .queueCreateInfoCount = 1,
                   .pQueueCreateInfos = &queues});
  vkGetDeviceQueue(device, family_, 0, &queue);
}

VkDeviceMemory Rig::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const {
  for (uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) == 0 || (memory_.memoryTypes[type].propertyFlags & flags) != flags) continue;
    return create(vkAllocateMemory, device, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
  }
  throw std::runtime_error("the adapter has no such memory");
}

void Rig::createTarget(uint32_t side) {
  target = create(vkCreateImage, device,
                  {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                   .imageType = VK_IMAGE_TYPE_2D,
                   .format = kFormat,
                   .extent = {side, side, 1},
                   .mipLevels = 1,
                   .arrayLayers = 1,
                   .samples = VK_SAMPLE_COUNT_1_BIT,
                   .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device, target, &needs);
  check(vkBindImageMemory(device, target, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
  targetView = create(vkCreateImageView, device,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       .image = target,
                       .viewType = VK_IMAGE_VIEW_TYPE_2D,
                       .format = kFormat,
                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
}

VkPipelineShaderStageCreateInfo Rig::loadStage(VkShaderStageFlagBits stage, const char* file) const {
  const size_t size = std::filesystem::file_size(file);
  std::vector<uint32_t> code(size / sizeof(uint32_t));
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(code.data()), static_cast<std::streamsize>(size));
  VkShaderModule shader =
      create(vkCreateShaderModule, device,
             {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code.data()});
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, shader, "main", nullptr};
}

void Rig::createPipeline(uint32_t side) {
  const std::array stages{loadStage(VK_SHADER_STAGE_VERTEX_BIT, "vert.spv"),
                          loadStage(VK_SHADER_STAGE_FRAGMENT_BIT, "frag.spv")};
  const VkVertexInputBindingDescription stream{0, sizeof(uint32_t), VK_VERTEX_INPUT_RATE_INSTANCE};
  const VkVertexInputAttributeDescription number{0, 0, VK_FORMAT_R32_UINT, 0};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &stream, 1, &number};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  // A negative height puts y up, as in the other contestants.
  const auto extent = static_cast<float>(side);
  const VkViewport viewport{0, extent, extent, -extent, 0, 1};
  const VkRect2D scissor{{0, 0}, {side, side}};
  const VkPipelineViewportStateCreateInfo viewports{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xF};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &opaque};
  const VkPipelineRenderingCreateInfo formats{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                              .colorAttachmentCount = 1,
                                              .pColorAttachmentFormats = &kFormat};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = &formats,
      .stageCount = static_cast<uint32_t>(stages.size()),
      .pStages = stages.data(),
      .pVertexInputState = &input,
      .pInputAssemblyState = &assembly,
      .pViewportState = &viewports,
      .pRasterizationState = &raster,
      .pMultisampleState = &samples,
      .pColorBlendState = &blend,
      .layout = create(vkCreatePipelineLayout, device, {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO})};
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
}

Buffer Rig::createBuffer(VkDeviceSize size, VkBufferUsageFlags usage, VkMemoryPropertyFlags flags) const {
  Buffer buffer{
      create(vkCreateBuffer, device, {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage})};
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  VkDeviceMemory memory = allocate(needs, flags);
  check(vkBindBufferMemory(device, buffer.handle, memory, 0));
  if ((flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0)
    check(vkMapMemory(device, memory, 0, size, 0, &buffer.mapped));
  return buffer;
}

Buffer Rig::createHostBuffer(VkDeviceSize size, VkBufferUsageFlags usage) const {
  return createBuffer(size, usage, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
}

Buffer Rig::createDeviceBuffer(VkDeviceSize size, VkBufferUsageFlags usage) const {
  return createBuffer(size, usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

VkQueryPool Rig::createTimestamps(uint32_t count) const {
  return create(
      vkCreateQueryPool, device,
      {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = count});
}

Recorder Rig::createRecorder() const {
  Recorder recorder{create(vkCreateCommandPool, device,
                           {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family_})};
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = recorder.pool, .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device, &info, &recorder.commands));
  return recorder;
}

VkFence Rig::createSignalledFence() const {
  return create(vkCreateFence, device, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT});
}
