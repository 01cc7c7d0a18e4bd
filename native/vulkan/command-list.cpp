#include "vulkan/command-list.h"

#include "vulkan/pipeline.h"
#include "vulkan/resources.h"

namespace frameplan::vulkan {
namespace {

template <class Barrier>
Barrier between(VkStructureType type, const Access& before, const Access& after) {
  return {.sType = type,
          .srcStageMask = before.stages,
          .srcAccessMask = before.access,
          .dstStageMask = after.stages,
          .dstAccessMask = after.access};
}

VkRenderingAttachmentInfo attachment(const Target& target, ResourceState state) {
  VkRenderingAttachmentInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
      .imageView = native(target.texture).view(ViewDimension::kArray, {target.mip, 1, target.layer, 1}),
      .imageLayout = convert(state, QueueType::kGraphics).layout,
      .loadOp = target.clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
      .storeOp = target.readOnly ? VK_ATTACHMENT_STORE_OP_NONE : VK_ATTACHMENT_STORE_OP_STORE};
  const bool isInteger = native(target.texture).desc().format == Format::kR32uint;
  if (state != ResourceState::kRenderTarget) {
    info.clearValue.depthStencil = {target.clearValue[0], 0};
  } else if (isInteger) {
    // D3D12 clears an integer target to the value of the float, not to its bits.
    info.clearValue.color.uint32[0] =
        target.clearValue[0] > 0 ? static_cast<uint32_t>(std::min(target.clearValue[0], 4e9F)) : 0;
  } else {
    std::ranges::copy(target.clearValue, std::begin(info.clearValue.color.float32));
  }
  return info;
}

VkBufferImageCopy regionOf(const TextureCopy& copy) {
  const TextureDesc& desc = native(copy.texture).desc();
  const VkImageAspectFlags aspect = isDepth(desc.format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  const uint32_t side = blockSide(desc.format);
  const uint32_t top = copy.firstRow * side;
  return {.bufferOffset = copy.offset,
          .bufferRowLength = copy.rowPitch / blockBytes(desc.format) * side,
          .imageSubresource = {aspect, copy.mip, copy.layer, 1},
          .imageOffset = {0, static_cast<int32_t>(top), 0},
          .imageExtent = {desc.widthAt(copy.mip), std::min(copy.rowCount * side, desc.heightAt(copy.mip) - top), 1}};
}

}  // namespace

CommandList::CommandList(const Recording& shared, QueueType queue, VkCommandPool pool)
    : vk_(shared.context), descriptors_(shared.descriptors), timestamps_(shared.timestamps), queue_(queue) {
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  check(vk_.vkAllocateCommandBuffers(vk_.device, &info, &commands_), "allocate a command list");
}

// Transfer queue families do not support labels. The validation layer of SDK 1.3.239 erases a destroyed pool's labels
// without its lock, and so crashes when a worker exits while another records or exits.
bool CommandList::takesLabel() const { return queue_ != QueueType::kCopy && !vk_.validating; }

void CommandList::open(const std::string& name, VkCommandBufferUsageFlags usage) {
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, .flags = usage};
  check(vk_.vkBeginCommandBuffer(commands_, &info), "open a command list");
  bindPoint_.reset();
  writesReadback_ = false;
  // The validation layer's messages use the object name. Debuggers show the label.
  if (vk_.validating) vk_.name(VK_OBJECT_TYPE_COMMAND_BUFFER, commands_, name);
  if (!takesLabel()) return;
  const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name.c_str()};
  vk_.vkCmdBeginDebugUtilsLabelEXT(commands_, &label);
}

void CommandList::close() {
  // A fence alone does not make the GPU's writes visible to the host.
  if (writesReadback_) {
    memoryBarrier(convert(ResourceState::kCopyDest, queue_), {VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT});
  }
  flushBarriers();
  if (takesLabel()) vk_.vkCmdEndDebugUtilsLabelEXT(commands_);
  check(vk_.vkEndCommandBuffer(commands_), "close a command list");
}

Access CommandList::source(const Transition& transition) const {
  Access access = (transition.flags & BarrierFlag::kAliasing) != 0 ? kAnyAccess : convert(transition.before, queue_);
  constexpr uint32_t kLosesContents = BarrierFlag::kDiscard | BarrierFlag::kAliasing;
  if ((transition.flags & kLosesContents) != 0) access.layout = VK_IMAGE_LAYOUT_UNDEFINED;
  return access;
}

void CommandList::memoryBarrier(const Access& before, const Access& after) {
  memoryBarriers_.push_back(between<VkMemoryBarrier2>(VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, before, after));
}

void CommandList::barrier(frameplan::Buffer& buffer, const Transition& transition) {
  auto barrier = between<VkBufferMemoryBarrier2>(VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2, source(transition),
                                                 convert(transition.after, queue_));
  barrier.srcQueueFamilyIndex = barrier.dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED;
  barrier.buffer = native(&buffer).get();
  barrier.size = VK_WHOLE_SIZE;
  // Barriers in one call are not ordered among themselves.
  if (std::ranges::count(bufferBarriers_, barrier.buffer, &VkBufferMemoryBarrier2::buffer) > 0) flushBarriers();
  bufferBarriers_.push_back(barrier);
}

void CommandList::barrier(frameplan::Texture& texture, const Subresources& range, const Transition& transition) {
  const Access before = source(transition);
  const Access after = convert(transition.after, queue_);
  // An image barrier covers only its own image, but another resource wrote this memory last.
  if ((transition.flags & BarrierFlag::kAliasing) != 0) {
    memoryBarrier(before, kAnyAccess);
    flushBarriers();
  }
  imageBarrier(native(&texture).get(), convert(range, native(&texture).desc().format), before, after);
}

void CommandList::imageBarrier(VkImage image, const VkImageSubresourceRange& range, const Access& before,
                               const Access& after) {
  auto barrier = between<VkImageMemoryBarrier2>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, before, after);
  barrier.oldLayout = before.layout;
  barrier.newLayout = after.layout;
  barrier.srcQueueFamilyIndex = barrier.dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED;
  barrier.image = image;
  barrier.subresourceRange = range;
  if (std::ranges::count(imageBarriers_, barrier.image, &VkImageMemoryBarrier2::image) > 0) flushBarriers();
  imageBarriers_.push_back(barrier);
}

void CommandList::flushBarriers() {
  if (memoryBarriers_.empty() && bufferBarriers_.empty() && imageBarriers_.empty()) return;
  const VkDependencyInfo dependency{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                    .memoryBarrierCount = static_cast<uint32_t>(memoryBarriers_.size()),
                                    .pMemoryBarriers = memoryBarriers_.data(),
                                    .bufferMemoryBarrierCount = static_cast<uint32_t>(bufferBarriers_.size()),
                                    .pBufferMemoryBarriers = bufferBarriers_.data(),
                                    .imageMemoryBarrierCount = static_cast<uint32_t>(imageBarriers_.size()),
                                    .pImageMemoryBarriers = imageBarriers_.data()};
  vk_.vkCmdPipelineBarrier2(commands_, &dependency);
  memoryBarriers_.clear();
  bufferBarriers_.clear();
  imageBarriers_.clear();
}

void CommandList::beginRendering(const Rendering& rendering) {
  // D3D12 orders the writes to a target across lists. Vulkan needs a barrier for that.
  for (const ResourceState state : {ResourceState::kRenderTarget, ResourceState::kDepthWrite}) {
    memoryBarrier(convert(state, queue_), convert(state, queue_));
  }
  flushBarriers();

  std::array<VkRenderingAttachmentInfo, limits::kColorTargets> colors{};
  std::ranges::transform(rendering.colors, colors.begin(),
                         [](const Target& target) { return attachment(target, ResourceState::kRenderTarget); });
  VkRenderingAttachmentInfo depth{};
  if (rendering.depth) {
    depth = attachment(*rendering.depth,
                       rendering.depth->readOnly ? ResourceState::kDepthRead : ResourceState::kDepthWrite);
  }
  // Qualcomm's driver misreads an empty list of attachments that is not null.
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = {{0, 0}, {rendering.width, rendering.height}},
                             .layerCount = 1,
                             .colorAttachmentCount = static_cast<uint32_t>(rendering.colors.size()),
                             .pColorAttachments = rendering.colors.empty() ? nullptr : colors.data(),
                             .pDepthAttachment = rendering.depth ? &depth : nullptr};
  vk_.vkCmdBeginRendering(commands_, &info);
}

void CommandList::endRendering() { vk_.vkCmdEndRendering(commands_); }

void CommandList::setViewport(const ViewportPacket& viewport) {
  // A negative height gives D3D12's clip space, with y up.
  const VkViewport flipped{static_cast<float>(viewport.x),
                           static_cast<float>(viewport.y + viewport.height),
                           static_cast<float>(viewport.width),
                           -static_cast<float>(viewport.height),
                           0,
                           1};
  const VkRect2D scissor{{static_cast<int32_t>(viewport.x), static_cast<int32_t>(viewport.y)},
                         {viewport.width, viewport.height}};
  vk_.vkCmdSetViewport(commands_, 0, 1, &flipped);
  vk_.vkCmdSetScissor(commands_, 0, 1, &scissor);
}

void CommandList::bindSet(uint32_t index, VkDescriptorSet set) {
  vk_.vkCmdBindDescriptorSets(commands_, bindPoint_.value_or(VK_PIPELINE_BIND_POINT_GRAPHICS),
                              descriptors_.pipelineLayout(), index, 1, &set, 0, nullptr);
}

void CommandList::setPipeline(frameplan::Pipeline& pipeline) {
  const auto& chosen = static_cast<Pipeline&>(pipeline);
  vk_.vkCmdBindPipeline(commands_, chosen.bindPoint(), chosen.get());
  if (std::exchange(bindPoint_, chosen.bindPoint()) != chosen.bindPoint()) {
    bindSet(Descriptors::kBindlessSet, descriptors_.bindlessSet());
  }
}

void CommandList::writeTable(uint32_t table, const TableEntries& entries) { descriptors_.writeTable(table, entries); }

void CommandList::setTable(uint32_t table) { bindSet(Descriptors::kTableSet, descriptors_.tableSet(table)); }

void CommandList::setConstants(uint32_t firstWord, std::span<const uint32_t> words) {
  vk_.vkCmdPushConstants(commands_, descriptors_.pipelineLayout(), Descriptors::kStages,
                         firstWord * uint32_t{sizeof(uint32_t)}, static_cast<uint32_t>(words.size_bytes()),
                         words.data());
}

void CommandList::setVertexBuffer(uint32_t stream, const BufferRange& range, uint32_t /*stride*/) {
  VkBuffer buffer = native(range.buffer).get();
  const VkDeviceSize offset = range.offset;
  vk_.vkCmdBindVertexBuffers(commands_, stream, 1, &buffer, &offset);
}

void CommandList::setIndexBuffer(const BufferRange& range) {
  vk_.vkCmdBindIndexBuffer(commands_, native(range.buffer).get(), range.offset, VK_INDEX_TYPE_UINT32);
}

void CommandList::draw(const DrawPacket& draw) {
  vk_.vkCmdDraw(commands_, draw.vertexCount, draw.instanceCount, draw.firstVertex, draw.firstInstance);
}

void CommandList::drawIndexed(const DrawIndexedPacket& draw) {
  vk_.vkCmdDrawIndexed(commands_, draw.indexCount, draw.instanceCount, draw.firstIndex,
                       static_cast<int32_t>(draw.baseVertex), draw.firstInstance);
}

void CommandList::drawIndirect(frameplan::Buffer& arguments, uint32_t offset) {
  vk_.vkCmdDrawIndirect(commands_, native(&arguments).get(), offset, 1, sizeof(DrawPacket));
}

void CommandList::dispatch(const DispatchPacket& groups) { vk_.vkCmdDispatch(commands_, groups.x, groups.y, groups.z); }

void CommandList::dispatchIndirect(frameplan::Buffer& arguments, uint32_t offset) {
  vk_.vkCmdDispatchIndirect(commands_, native(&arguments).get(), offset);
}

void CommandList::copyBuffer(const BufferRange& source, frameplan::Buffer& destination, uint32_t destinationOffset) {
  const VkBufferCopy region{source.offset, destinationOffset, source.size};
  vk_.vkCmdCopyBuffer(commands_, native(source.buffer).get(), native(&destination).get(), 1, &region);
  writesReadback_ = writesReadback_ || destination.mapped() != nullptr;
}

// Emulates D3D12's implicit promotion from the common state, and decay back to it, on the copy queue.
void CommandList::promoteOnCopyQueue(const TextureCopy& copy, ResourceState before, ResourceState after) {
  if (queue_ != QueueType::kCopy) return;
  barrier(*copy.texture, {copy.mip, 1, copy.layer, 1}, {before, after});
  flushBarriers();
}

void CommandList::copyToTexture(const TextureCopy& copy) {
  const VkBufferImageCopy region = regionOf(copy);
  promoteOnCopyQueue(copy, ResourceState::kCommon, ResourceState::kCopyDest);
  vk_.vkCmdCopyBufferToImage(commands_, native(copy.buffer).get(), native(copy.texture).get(),
                             VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
  promoteOnCopyQueue(copy, ResourceState::kCopyDest, ResourceState::kCommon);
}

void CommandList::copyFromTexture(const TextureCopy& copy) {
  const VkBufferImageCopy region = regionOf(copy);
  promoteOnCopyQueue(copy, ResourceState::kCommon, ResourceState::kCopySource);
  vk_.vkCmdCopyImageToBuffer(commands_, native(copy.texture).get(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                             native(copy.buffer).get(), 1, &region);
  promoteOnCopyQueue(copy, ResourceState::kCopySource, ResourceState::kCommon);
  writesReadback_ = writesReadback_ || copy.buffer->mapped() != nullptr;
}

void CommandList::timestamp(uint32_t index) {
  if (vk_.queue(queue_).timestampBits == 0) return;
  vk_.vkCmdWriteTimestamp2(commands_, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, timestamps_, index);
}

CommandAllocator::CommandAllocator(const Recording& shared, QueueType queue, const std::string& name)
    : shared_(shared),
      queue_(queue),
      pool_(shared.context, shared.context.vkCreateCommandPool,
            VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = shared.context.queue(queue).family},
            "create a command allocator") {
  shared.context.name(VK_OBJECT_TYPE_COMMAND_POOL, pool_.get(), name);
}

CommandList& CommandAllocator::openList(const std::string& name) {
  return openList(name, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
}

CommandList& CommandAllocator::openList(const std::string& name, VkCommandBufferUsageFlags usage) {
  if (opened_ == lists_.size()) lists_.emplace_back(shared_, queue_, pool_.get());
  CommandList& list = lists_[opened_++];
  list.open(name, usage);
  return list;
}

void CommandAllocator::reset() {
  check(shared_.context.vkResetCommandPool(shared_.context.device, pool_.get(), 0), "reset a command allocator");
  opened_ = 0;
}

}  // namespace frameplan::vulkan
