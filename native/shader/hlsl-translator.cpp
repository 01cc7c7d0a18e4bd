#include "shader/hlsl-translator.h"

#include <spirv_hlsl.hpp>

#include "d3d12/library.h"
#include "error.h"

// After windows.h, which it needs.
#include <d3dcompiler.h>

namespace frameplan::hlsl {
namespace {

constexpr uint32_t kShaderModel = 51;
constexpr uint32_t kSamplersBinding = 1;
constexpr uint32_t kShadowSamplerBinding = 2;

// A set becomes a space and a binding a register, but an array takes a register for each element.
void moveSampler(spirv_cross::CompilerHLSL& compiler, uint32_t binding, uint32_t firstRegister) {
  spirv_cross::HLSLResourceBinding moved;
  moved.stage = compiler.get_execution_model();
  moved.desc_set = kGlobalSpace;
  moved.binding = binding;
  moved.sampler = {kGlobalSpace, firstRegister};
  compiler.add_hlsl_resource_binding(moved);
}

// The HLSL compiler may mark a size query as `precise`, and Wine then answers one for integers with the bits of floats.
// Floats hold every size exactly, so SPIRV-Cross's helpers are made to ask for those.
std::string withFloatSizes(std::string source) {
  constexpr std::array<std::array<std::string_view, 2>, 4> kQueries = {{
      {"(ret.x, ret.y);", "(size.x, size.y); ret = uint2(size.xy);"},
      {"(ret.x, ret.y, ret.z);", "(size.x, size.y, size.z); ret = uint3(size.xyz);"},
      {"(Level, ret.x, ret.y, Param);", "(Level, size.x, size.y, size.w); ret = uint2(size.xy); Param = uint(size.w);"},
      {"(Level, ret.x, ret.y, ret.z, Param);",
       "(Level, size.x, size.y, size.z, size.w); ret = uint3(size.xyz); Param = uint(size.w);"},
  }};
  for (const auto& [integers, floats] : kQueries) {
    const std::string query = "Tex.GetDimensions" + std::string(integers);
    for (size_t at = source.find(query); at != std::string::npos; at = source.find(query, at)) {
      source.replace(at, query.size(), "float4 size; Tex.GetDimensions" + std::string(floats));
    }
  }
  return source;
}

// Varyings that a stage declares and never uses are kept, so the signatures of two stages match.
std::string toHlsl(std::span<const uint32_t> spirv) try {
  spirv_cross::CompilerHLSL compiler(spirv.data(), spirv.size());

  auto common = compiler.get_common_options();
  // The HLSL compiler rejects a variable that it cannot prove to be written.
  common.force_zero_initialized_variables = true;
  compiler.set_common_options(common);

  auto options = compiler.get_hlsl_options();
  options.shader_model = kShaderModel;
  // Vulkan needs gl_PointSize to be written. D3D12 has none, and draws points one pixel wide.
  options.point_size_compat = true;
  compiler.set_hlsl_options(options);

  compiler.set_root_constant_layouts({{0, limits::kConstantWords * sizeof(uint32_t), 0, kGlobalSpace}});
  moveSampler(compiler, kSamplersBinding, 0);
  moveSampler(compiler, kShadowSamplerBinding, kShadowSampler);
  return withFloatSizes(compiler.compile());
} catch (const spirv_cross::CompilerError& error) {
  throw Error(ErrorCode::kShaderFailed, std::string("it cannot be written in HLSL 5.1: ") + error.what());
}

}  // namespace

ShaderCode translate(ShaderStage stage, std::span<const uint32_t> spirv) {
  static const auto compile = reinterpret_cast<pD3DCompile>(d3d12::systemFunction("d3dcompiler_47.dll", "D3DCompile"));
  constexpr std::array kProfiles = {"vs_5_1", "ps_5_1", "cs_5_1"};
  constexpr UINT kFlags = D3DCOMPILE_ENABLE_UNBOUNDED_DESCRIPTOR_TABLES | D3DCOMPILE_OPTIMIZATION_LEVEL3;

  const std::string source = toHlsl(spirv);
  d3d12::ComPtr<ID3DBlob> code;
  d3d12::ComPtr<ID3DBlob> log;
  if (FAILED(compile(source.data(), source.size(), "hlsl", nullptr, nullptr, "main",
                     kProfiles.at(static_cast<size_t>(stage)), kFlags, 0, &code, &log))) {
    throw Error(ErrorCode::kShaderFailed, "the HLSL compiler refused its translation: " + d3d12::textOf(log.Get()));
  }
  const auto* bytes = static_cast<const uint8_t*>(code->GetBufferPointer());
  return {bytes, bytes + code->GetBufferSize()};
}

}  // namespace frameplan::hlsl
