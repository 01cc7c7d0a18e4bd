#include "vulkan/context.h"

namespace frameplan::vulkan {
namespace {

struct Features {
  Features() {
    core.pNext = &v12;
    v12.pNext = &v13;
  }
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;

  std::vector<std::pair<VkBool32*, const char*>> required() {
#define FRAMEPLAN_FEATURE(group, name) \
  { &(group).name, #name }
    return {
        FRAMEPLAN_FEATURE(v12, descriptorBindingPartiallyBound),
        FRAMEPLAN_FEATURE(v12, descriptorBindingSampledImageUpdateAfterBind),
        FRAMEPLAN_FEATURE(v12, descriptorBindingUpdateUnusedWhilePending),
        FRAMEPLAN_FEATURE(v12, hostQueryReset),
        FRAMEPLAN_FEATURE(v12, runtimeDescriptorArray),
        FRAMEPLAN_FEATURE(v12, shaderSampledImageArrayNonUniformIndexing),
        FRAMEPLAN_FEATURE(v12, timelineSemaphore),
        FRAMEPLAN_FEATURE(v13, dynamicRendering),
        FRAMEPLAN_FEATURE(v13, maintenance4),
        FRAMEPLAN_FEATURE(v13, synchronization2),
        FRAMEPLAN_FEATURE(core.features, depthClamp),
        FRAMEPLAN_FEATURE(core.features, drawIndirectFirstInstance),
        FRAMEPLAN_FEATURE(core.features, fragmentStoresAndAtomics),
        FRAMEPLAN_FEATURE(core.features, robustBufferAccess),
        FRAMEPLAN_FEATURE(core.features, samplerAnisotropy),
        FRAMEPLAN_FEATURE(core.features, shaderSampledImageArrayDynamicIndexing),
        FRAMEPLAN_FEATURE(core.features, shaderStorageImageExtendedFormats),
    };
#undef FRAMEPLAN_FEATURE
  }

  VkPhysicalDeviceFeatures2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
};

std::vector<VkQueueFamilyProperties> familiesOf(const Functions& vk, VkPhysicalDevice adapter) {
  return enumerate<VkQueueFamilyProperties>([&](uint32_t* count, VkQueueFamilyProperties* families) {
    vk.vkGetPhysicalDeviceQueueFamilyProperties(adapter, count, families);
  });
}

// The first queue family with exactly the graphics and compute capabilities that the queue type needs.
std::optional<uint32_t> findFamily(const std::vector<VkQueueFamilyProperties>& families, QueueType type) {
  constexpr VkQueueFlags kEngines = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  constexpr std::array<VkQueueFlags, kQueueCount> kWanted = {kEngines, VK_QUEUE_COMPUTE_BIT, 0};
  for (uint32_t index = 0; index < families.size(); ++index) {
    const VkQueueFlags flags = families[index].queueFlags;
    const uint32_t rows = families[index].minImageTransferGranularity.height;
    const bool copies =
        (flags & (kEngines | VK_QUEUE_TRANSFER_BIT)) != 0 && rows > 0 && limits::kCopyRowGranularity % rows == 0;
    if (copies && (flags & kEngines) == kWanted.at(static_cast<size_t>(type))) return index;
  }
  return std::nullopt;
}

std::string findMissing(const Functions& vk, VkPhysicalDevice adapter, uint32_t version) {
  if (version < VK_API_VERSION_1_3) return "Vulkan 1.3";
  if (!findFamily(familiesOf(vk, adapter), QueueType::kGraphics)) return "a graphics queue";
  Features features;
  vk.vkGetPhysicalDeviceFeatures2(adapter, &features.core);
  for (const auto& [supported, name] : features.required()) {
    if (*supported == VK_FALSE) return name;
  }
  return "";
}

std::string describeDriver(const Functions& vk, VkPhysicalDevice adapter, uint32_t version) {
  if (version < VK_API_VERSION_1_2) return "";
  VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
  vk.vkGetPhysicalDeviceProperties2(adapter, &properties);
  return std::string(driver.driverName) + ' ' + driver.driverInfo;
}

}  // namespace

AdapterInfo describeAdapter(const Instance& instance, VkPhysicalDevice adapter) {
  VkPhysicalDeviceProperties properties{};
  instance.functions().vkGetPhysicalDeviceProperties(adapter, &properties);
  AdapterKind kind = AdapterKind::kIntegrated;
  if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) kind = AdapterKind::kDiscrete;
  if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) kind = AdapterKind::kSoftware;
  return {.name = properties.deviceName,
          .kind = kind,
          .missing = findMissing(instance.functions(), adapter, properties.apiVersion),
          .vendorId = properties.vendorID,
          .deviceId = properties.deviceID,
          .driver = describeDriver(instance.functions(), adapter, properties.apiVersion)};
}

Context::Context(const Instance& instance, VkPhysicalDevice physical)
    : Functions(instance.functions()), adapter(physical), validating(instance.validating()) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(adapter, &properties);
  deviceLimits = properties.limits;
  vkGetPhysicalDeviceMemoryProperties(adapter, &memory);

  const auto families = familiesOf(*this, adapter);
  const float priority = 1;
  std::vector<VkDeviceQueueCreateInfo> queueInfos;
  for (size_t type = 0; type < kQueueCount; ++type) {
    const auto own = findFamily(families, static_cast<QueueType>(type));
    const uint32_t family = own.value_or(queues[0].family);
    queues.at(type) = {VK_NULL_HANDLE, family, families[family].timestampValidBits};
    if (!own) continue;
    distinctFamilies.push_back(family);
    queueInfos.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                          .queueFamilyIndex = family,
                          .queueCount = 1,
                          .pQueuePriorities = &priority});
  }

  const auto extensions = enumerate<VkExtensionProperties>([this](uint32_t* count, VkExtensionProperties* found) {
    vkEnumerateDeviceExtensionProperties(adapter, nullptr, count, found);
  });
  hasSwapChains = instance.hasSurfaces() && hasExtension(extensions, VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  hasMemoryBudget = hasExtension(extensions, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  std::vector<const char*> enabled;
  if (hasSwapChains) enabled.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  if (hasMemoryBudget) enabled.push_back(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);

  Features features;
  for (const auto& feature : features.required()) *feature.first = VK_TRUE;
  // An adapter without it is still of use, and refuses only such textures.
  Features offered;
  vkGetPhysicalDeviceFeatures2(adapter, &offered.core);
  features.core.features.textureCompressionBC = offered.core.features.textureCompressionBC;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.core,
                                .queueCreateInfoCount = static_cast<uint32_t>(queueInfos.size()),
                                .pQueueCreateInfos = queueInfos.data(),
                                .enabledExtensionCount = static_cast<uint32_t>(enabled.size()),
                                .ppEnabledExtensionNames = enabled.data()};
  check(vkCreateDevice(adapter, &info, nullptr, &device), "create a device");

#define FRAMEPLAN_LOAD(Name) vk##Name = reinterpret_cast<PFN_vk##Name>(vkGetDeviceProcAddr(device, "vk" #Name));
  FRAMEPLAN_DEVICE_FUNCTIONS(FRAMEPLAN_LOAD)
#undef FRAMEPLAN_LOAD

  for (QueueInfo& entry : queues) vkGetDeviceQueue(device, entry.family, 0, &entry.queue);
}

Context::~Context() { vkDestroyDevice(device, nullptr); }

}  // namespace frameplan::vulkan
