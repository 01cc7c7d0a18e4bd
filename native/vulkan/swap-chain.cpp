#include "vulkan/swap-chain.h"

namespace frameplan::vulkan {
namespace {

constexpr uint32_t kBackBuffers = 3;
// A compositor may hold every image of a hidden window. After this timeout the frame is not presented.
constexpr std::chrono::nanoseconds kLongestAcquire = std::chrono::milliseconds(250);

VkSurfaceCapabilitiesKHR capabilitiesOf(const Context& vk, VkSurfaceKHR surface) {
  VkSurfaceCapabilitiesKHR capabilities{};
  check(vk.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(vk.adapter, surface, &capabilities), "measure the window");
  return capabilities;
}

bool canCopyTo(const Context& vk, VkSurfaceKHR surface) {
  VkBool32 supported = VK_FALSE;
  vk.vkGetPhysicalDeviceSurfaceSupportKHR(vk.adapter, vk.queue(QueueType::kGraphics).family, surface, &supported);
  return vk.hasSwapChains && supported == VK_TRUE &&
         (capabilitiesOf(vk, surface).supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) != 0;
}

// The picture's bytes are sRGB already, so an sRGB format would encode them twice.
VkSurfaceFormatKHR chooseFormat(const Context& vk, VkSurfaceKHR surface) {
  if (!canCopyTo(vk, surface)) throw Error(ErrorCode::kNoWindow, "the adapter cannot present to this display");
  const auto offers = enumerate<VkSurfaceFormatKHR>([&](uint32_t* count, VkSurfaceFormatKHR* formats) {
    vk.vkGetPhysicalDeviceSurfaceFormatsKHR(vk.adapter, surface, count, formats);
  });
  for (const VkFormat format : {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A2R10G10B10_UNORM_PACK32,
                                VK_FORMAT_A2B10G10R10_UNORM_PACK32}) {
    for (const VkSurfaceFormatKHR& offer : offers) {
      if (offer.format == format && offer.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return offer;
    }
  }
  throw Error(ErrorCode::kNoWindow, "the display has no format with 8 or 10 bits a channel");
}

VkPresentModeKHR chooseMode(const Context& vk, VkSurfaceKHR surface, bool vsync) {
  const auto offers = enumerate<VkPresentModeKHR>([&](uint32_t* count, VkPresentModeKHR* modes) {
    vk.vkGetPhysicalDeviceSurfacePresentModesKHR(vk.adapter, surface, count, modes);
  });
  for (const VkPresentModeKHR mode : {VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR}) {
    if (!vsync && std::ranges::count(offers, mode) > 0) return mode;
  }
  return VK_PRESENT_MODE_FIFO_KHR;
}

VkOffset3D cornerOf(uint32_t width, uint32_t height) {
  return {static_cast<int32_t>(width), static_cast<int32_t>(height), 1};
}

}  // namespace

SwapChain::SwapChain(const Instance& instance, const Recording& shared, const NativeWindow& window, bool vsync)
    : vk_(shared.context),
      queue_(vk_.queue(QueueType::kGraphics)),
      surface_(instance, window),
      format_(chooseFormat(vk_, surface_.get())),
      mode_(chooseMode(vk_, surface_.get(), vsync)),
      allocator_(shared, QueueType::kGraphics, "swap chain"),
      acquired_(vk_, vk_.vkCreateFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, "create a fence") {}

SwapChain::~SwapChain() {
  // A present signals no fence, so wait for the queue. The result is ignored: a lost device counts as idle.
  if (chain_) vk_.vkQueueWaitIdle(queue_.queue);
}

void SwapChain::configure(frameplan::Texture& picture) {
  check(vk_.vkQueueWaitIdle(queue_.queue), "flush the graphics queue");
  const auto retired = std::move(chain_);
  chain_.reset();
  backBuffers_.clear();
  allocator_.reset();

  // X11 and Win32 dictate the size, and the window may have changed again since the picture was made.
  const VkSurfaceCapabilitiesKHR capabilities = capabilitiesOf(vk_, surface_.get());
  const VkExtent2D extent = capabilities.currentExtent;
  if (extent.width == 0 || extent.height == 0) return;
  const uint32_t mostImages = capabilities.maxImageCount > 0 ? capabilities.maxImageCount : UINT32_MAX;
  const bool opaque = (capabilities.supportedCompositeAlpha & VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR) != 0;
  const VkSwapchainCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
      .surface = surface_.get(),
      .minImageCount = std::clamp(kBackBuffers, capabilities.minImageCount, mostImages),
      .imageFormat = format_.format,
      .imageColorSpace = format_.colorSpace,
      .imageExtent = extent,
      .imageArrayLayers = 1,
      .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
      .preTransform = capabilities.currentTransform,
      .compositeAlpha = opaque ? VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR : VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
      .presentMode = mode_,
      .clipped = VK_TRUE,
      .oldSwapchain = retired ? retired->get() : VK_NULL_HANDLE};
  VkSwapchainKHR chain = VK_NULL_HANDLE;
  const VkResult created = vk_.vkCreateSwapchainKHR(vk_.device, &info, nullptr, &chain);
  if (created == VK_ERROR_OUT_OF_DATE_KHR) return;
  check(created, "create a swap chain");
  chain_.emplace(vk_, chain);

  const auto images = enumerate<VkImage>(
      [&](uint32_t* count, VkImage* found) { vk_.vkGetSwapchainImagesKHR(vk_.device, chain, count, found); });
  for (VkImage image : images) {
    vk_.name(VK_OBJECT_TYPE_IMAGE, image, "back buffer " + std::to_string(backBuffers_.size()));
    const VkSemaphoreCreateInfo binary{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    backBuffers_.push_back(
        {recordCopy(native(&picture), image, extent), {vk_, vk_.vkCreateSemaphore, binary, "create a semaphore"}});
  }
}

VkCommandBuffer SwapChain::recordCopy(const Texture& picture, VkImage image, VkExtent2D extent) {
  constexpr VkImageSubresourceLayers kColor{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  constexpr Access kAcquired{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_ACCESS_2_NONE, VK_IMAGE_LAYOUT_UNDEFINED};
  constexpr Access kPresented{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_ACCESS_2_NONE, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
  const Access written = convert(ResourceState::kCopyDest, QueueType::kGraphics);
  const VkImageSubresourceRange whole = convert(Subresources{}, Format::kRgba8unorm);

  CommandList& list = allocator_.openList("copy to the back buffer", VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
  list.imageBarrier(image, whole, kAcquired, written);
  list.flushBarriers();
  // A blit, because a copy would not swizzle RGBA for a BGRA back buffer.
  const VkImageBlit region{kColor,
                           {{}, cornerOf(picture.desc().width, picture.desc().height)},
                           kColor,
                           {{}, cornerOf(extent.width, extent.height)}};
  vk_.vkCmdBlitImage(list.get(), picture.get(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, image, written.layout, 1, &region,
                     VK_FILTER_NEAREST);
  list.imageBarrier(image, whole, written, kPresented);
  list.close();
  return list.get();
}

bool SwapChain::present() {
  if (!chain_) return false;
  VkSwapchainKHR chain = chain_->get();
  VkFence fence = acquired_.get();
  uint32_t index = 0;
  const VkResult acquired =
      vk_.vkAcquireNextImageKHR(vk_.device, chain, kLongestAcquire.count(), VK_NULL_HANDLE, fence, &index);
  if (acquired == VK_ERROR_OUT_OF_DATE_KHR) return false;
  if (acquired == VK_TIMEOUT) return true;
  check(acquired, "acquire a back buffer");
  // Waiting on the CPU, rather than on the queue, guarantees that the image's semaphore can be reused.
  check(vk_.vkWaitForFences(vk_.device, 1, &fence, VK_TRUE, UINT64_MAX), "wait for a back buffer");
  check(vk_.vkResetFences(vk_.device, 1, &fence), "reset a fence");

  VkSemaphore copied = backBuffers_.at(index).copied.get();
  const VkCommandBufferSubmitInfo copy{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                       .commandBuffer = backBuffers_.at(index).copy};
  const VkSemaphoreSubmitInfo signal{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                     .semaphore = copied,
                                     .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
  const VkSubmitInfo2 submission{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                 .commandBufferInfoCount = 1,
                                 .pCommandBufferInfos = &copy,
                                 .signalSemaphoreInfoCount = 1,
                                 .pSignalSemaphoreInfos = &signal};
  check(vk_.vkQueueSubmit2(queue_.queue, 1, &submission, VK_NULL_HANDLE), "copy to the back buffer");

  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &copied,
                              .swapchainCount = 1,
                              .pSwapchains = &chain,
                              .pImageIndices = &index};
  const VkResult presented = vk_.vkQueuePresentKHR(queue_.queue, &info);
  if (presented != VK_ERROR_OUT_OF_DATE_KHR) check(presented, "present");
  return presented == VK_SUCCESS;
}

}  // namespace frameplan::vulkan
