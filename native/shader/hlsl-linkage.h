#pragma once

#include "descriptions.h"

namespace frameplan::hlsl {

// Checks that the stages' signatures match. D3D12 reports a mismatch only as E_INVALIDARG, and Wine does not check.
// Any thread. Throws SHADER_FAILED with the first mismatched varying.
void checkLinkage(const GraphicsPipelineDesc& desc);

}  // namespace frameplan::hlsl
