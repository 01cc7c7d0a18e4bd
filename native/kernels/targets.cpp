#include "kernels/targets.h"

#include <hwy/targets.h>

namespace frameplan::kernels {
namespace {

// Asked once, since Highway reports only the chosen target after a choice.
const std::vector<int64_t>& availableTargets() {
  static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string> simdTargets() {
  std::vector<std::string> names;
  for (const int64_t target : availableTargets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

bool chooseSimdTarget(const std::string& name) {
  for (const int64_t target : availableTargets()) {
    if (name != hwy::TargetName(target)) continue;
    hwy::SetSupportedTargetsForTest(target);
    return true;
  }
  return false;
}

}  // namespace frameplan::kernels
