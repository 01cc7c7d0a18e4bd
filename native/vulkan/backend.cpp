#include <cstdlib>

#include "vulkan/device.h"

namespace frameplan::vulkan {
namespace {

// Never destroyed. The loader unloads its drivers with the last instance, and NVIDIA's driver fails to load after a few
// dozen reloads.
std::vector<std::unique_ptr<Instance>>& lastingInstances() {
  static auto* const instances = new std::vector<std::unique_ptr<Instance>>;
  return *instances;
}

// An instance sees only the drivers that were registered when it was created.
bool driversChanged = true;

std::vector<AdapterInfo> listAdapters() {
  if (driversChanged) lastingInstances().push_back(std::make_unique<Instance>(nullptr));
  driversChanged = false;
  const Instance& instance = *lastingInstances().back();
  std::vector<AdapterInfo> adapters;
  for (VkPhysicalDevice adapter : instance.adapters()) adapters.push_back(describeAdapter(instance, adapter));
  return adapters;
}

std::unique_ptr<frameplan::Device> createDevice(uint32_t index, std::shared_ptr<Findings> findings) {
  auto instance = std::make_unique<Instance>(std::move(findings));
  const auto adapters = instance->adapters();
  if (index >= adapters.size()) throw Error(ErrorCode::kBadArgument, "there is no adapter " + std::to_string(index));
  const AdapterInfo info = describeAdapter(*instance, adapters[index]);
  if (!info.missing.empty()) throw Error(ErrorCode::kBackendUnavailable, info.name + " lacks " + info.missing);
  return std::make_unique<Device>(std::move(instance), adapters[index]);
}

}  // namespace

Backend backend() { return {"vulkan", listAdapters, createDevice}; }

#ifdef __linux__
// The loader takes further drivers from the environment alone, which a worker thread's process.env does not reach.
// NOLINTBEGIN(concurrency-mt-unsafe): the environment has no safer interface, and it is written once.
void addDriver(const std::string& manifest) {
  constexpr const char* kVariable = "VK_ADD_DRIVER_FILES";
  const char* value = std::getenv(kVariable);
  const std::string added = value != nullptr ? value : "";
  if (added.find(manifest) != std::string::npos) return;
  setenv(kVariable, (added.empty() ? manifest : added + ":" + manifest).c_str(), 1);
  driversChanged = true;
}
// NOLINTEND(concurrency-mt-unsafe)
#endif

}  // namespace frameplan::vulkan
