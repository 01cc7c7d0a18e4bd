// SPIR-V to Direct3D bytecode, through HLSL for shader model 5.1.
#pragma once

#include <span>

#include "descriptions.h"

namespace frameplan::hlsl {

// The root signature's register layout. The push constants are b0, the bindless textures start at t0 and the samplers
// at s0, all in the global space. In the table's space, a register's number is its binding.
inline constexpr uint32_t kGlobalSpace = 0;
inline constexpr uint32_t kTableSpace = 1;
inline constexpr uint32_t kShadowSampler = limits::kSamplers;
// A vertex attribute's location is the index of this semantic.
inline constexpr const char* kAttributeSemantic = "TEXCOORD";

// Any thread. Throws SHADER_FAILED with the log.
ShaderCode translate(ShaderStage stage, std::span<const uint32_t> spirv);

}  // namespace frameplan::hlsl
