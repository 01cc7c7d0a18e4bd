#include "shader/hlsl-linkage.h"

#include "d3d12/library.h"
#include "error.h"

// After windows.h, which they need.
#include <d3d12shader.h>
#include <d3dcompiler.h>

namespace frameplan::hlsl {
namespace {

using Parameter = D3D12_SIGNATURE_PARAMETER_DESC;

// The names in the result belong to the shader's reflection, and are not read.
std::vector<Parameter> varyingsOf(const ShaderCode& code, ShaderStage stage) {
  static const auto reflect =
      reinterpret_cast<decltype(&D3DReflect)>(d3d12::systemFunction("d3dcompiler_47.dll", "D3DReflect"));
  d3d12::ComPtr<ID3D12ShaderReflection> shader;
  d3d12::check(reflect(code.data(), code.size(), IID_PPV_ARGS(&shader)), "read a shader");
  D3D12_SHADER_DESC desc{};
  d3d12::check(shader->GetDesc(&desc), "read a shader");

  const bool outputs = stage == ShaderStage::kVertex;
  std::vector<Parameter> parameters(outputs ? desc.OutputParameters : desc.InputParameters);
  for (UINT index = 0; index < parameters.size(); ++index) {
    d3d12::check(outputs ? shader->GetOutputParameterDesc(index, &parameters[index])
                         : shader->GetInputParameterDesc(index, &parameters[index]),
                 "read a shader's signature");
  }
  // The rasterizer generates the other system values.
  std::erase_if(parameters, [](const Parameter& each) {
    return each.SystemValueType != D3D_NAME_UNDEFINED && each.SystemValueType != D3D_NAME_POSITION;
  });
  return parameters;
}

// A varying's location is the index of its semantic.
bool feeds(const Parameter& output, const Parameter& input) {
  return output.SystemValueType == input.SystemValueType && output.SemanticIndex == input.SemanticIndex &&
         output.Register == input.Register && output.ComponentType == input.ComponentType &&
         (output.Mask & input.Mask) == input.Mask;
}

}  // namespace

void checkLinkage(const GraphicsPipelineDesc& desc) {
  if (desc.fragment.empty()) return;
  const auto outputs = varyingsOf(desc.vertex, ShaderStage::kVertex);
  for (const Parameter& input : varyingsOf(desc.fragment, ShaderStage::kFragment)) {
    if (std::ranges::any_of(outputs, [&](const Parameter& output) { return feeds(output, input); })) continue;
    const std::string varying = input.SystemValueType == D3D_NAME_POSITION
                                    ? std::string("gl_FragCoord")
                                    : "the varying at location " + std::to_string(input.SemanticIndex);
    throw Error(ErrorCode::kShaderFailed, "in pipeline \"" + desc.name + "\", Direct3D 12 cannot link " + varying +
                                              ": both stages must declare the same varyings, with the same qualifiers");
  }
}

}  // namespace frameplan::hlsl
