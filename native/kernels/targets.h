// The instruction sets that the kernels are compiled for. The best that the processor has is chosen at run time.
#pragma once

#include <string>
#include <vector>

namespace frameplan::kernels {

// Those that this processor has, best first.
std::vector<std::string> simdTargets();

// For tests: every thread's later calls use that target. Returns false if it is not one of `simdTargets`.
bool chooseSimdTarget(const std::string& name);

}  // namespace frameplan::kernels
