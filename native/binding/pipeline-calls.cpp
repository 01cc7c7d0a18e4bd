// Shaders and pipelines. Shader code and pipeline cache data are trusted, as they are by every graphics API.
#include <cstring>

#include "binding/exports.h"
#include "shader/glsl-compiler.h"

namespace frameplan {
namespace {

constexpr uint32_t kLargestStride = 2048;
constexpr std::array<uint32_t, 6> kVertexFormatBytes = {4, 8, 12, 16, 4, 4};
static_assert(kVertexFormatBytes.size() == EnumNames<VertexFormat>::kValues.size());

template <class Element>
std::vector<Element> readCode(const Argument& source) {
  const std::span<std::byte> bytes = source.bytes();
  if (bytes.empty() || bytes.size() % sizeof(Element) != 0) source.refuse("compiled shader code");
  std::vector<Element> code(bytes.size() / sizeof(Element));
  std::memcpy(code.data(), bytes.data(), bytes.size());
  return code;
}

PipelineCacheData readCacheData(const Argument& source) {
  return source.present() ? readCode<uint8_t>(source) : PipelineCacheData();
}

Napi::Value compileGlsl(const Call& call) {
  const auto spirv = compileToSpirv(call.at(0, "stage").choice<ShaderStage>(), call.at(1, "source").text());
  return call.bytes(std::as_bytes(std::span(spirv)));
}

Napi::Value translateShader(const Call& call) {
  const auto device = call.object<DeviceObject>(0);
  const auto stage = call.at(1, "stage").choice<ShaderStage>();
  const ShaderCode code = device->native->translateShader(stage, readCode<uint32_t>(call.at(2, "spirv")));
  return call.bytes(std::as_bytes(std::span(code)));
}

Napi::Value createComputePipeline(const Call& call) {
  const auto device = call.object<DeviceObject>(0);
  const Argument source = call.at(1, "pipeline");
  const ComputePipelineDesc desc{source["name"].text(), readCode<uint8_t>(source["compute"]),
                                 readCacheData(source["cacheData"])};
  auto pipeline = std::make_shared<PipelineObject>(device, desc.name);
  pipeline->isCompute = true;
  pipeline->usedBindings = source["usedBindings"].wideInteger();
  pipeline->native = device->native->createPipeline(desc);
  return call.handleOf(pipeline);
}

void readVertexLayout(const Argument& streams, GraphicsPipelineDesc& desc) {
  uint32_t usedLocations = 0;
  for (const Argument& stream : streams.elements(limits::kVertexStreams)) {
    const uint32_t stride = stream["stride"].integer(4, kLargestStride);
    for (const Argument& source : stream["attributes"].elements(limits::kVertexAttributes)) {
      const VertexAttribute attribute{source["location"].integer(0, limits::kVertexAttributes - 1),
                                      static_cast<uint32_t>(desc.streams.size()), source["offset"].integer(0, stride),
                                      source["format"].choice<VertexFormat>()};
      require(stride % 4 == 0 && attribute.offset % 4 == 0 &&
                  attribute.offset + kVertexFormatBytes.at(static_cast<size_t>(attribute.format)) <= stride,
              "strides and offsets are multiples of 4, and an attribute lies within its stride");
      require((usedLocations >> attribute.location & 1) == 0, "two attributes have the same location");
      usedLocations |= 1U << attribute.location;
      desc.attributes.push_back(attribute);
    }
    desc.streams.push_back({stride, stream["perInstance"].booleanOr(false)});
  }
}

GraphicsPipelineDesc readGraphicsDesc(const Argument& source) {
  GraphicsPipelineDesc desc;
  desc.name = source["name"].text();
  desc.vertex = readCode<uint8_t>(source["vertex"]);
  if (source["fragment"].present()) desc.fragment = readCode<uint8_t>(source["fragment"]);
  readVertexLayout(source["streams"], desc);
  for (const Argument& format : source["colorFormats"].elements(limits::kColorTargets)) {
    desc.colorFormats.push_back(format.choice<Format>());
    require(!isDepth(desc.colorFormats.back()), "a colour target needs a colour format");
    require(!isCompressed(desc.colorFormats.back()), "a colour target cannot be block-compressed");
  }
  if (source["depthFormat"].present()) desc.depthFormat = source["depthFormat"].choice<Format>();
  require(!desc.depthFormat || isDepth(*desc.depthFormat), "a depth target needs a depth format");
  require(desc.colorFormats.empty() || !desc.fragment.empty(), "colour targets need a fragment shader");
  desc.topology = source["topology"].choiceOr(desc.topology);
  desc.cull = source["cull"].choiceOr(desc.cull);
  desc.blend = source["blend"].choiceOr(desc.blend);
  desc.depthCompare = source["depthCompare"].choiceOr(desc.depthCompare);
  desc.depthWrite = source["depthWrite"].booleanOr(desc.depthWrite) && desc.depthFormat;
  desc.depthClamp = source["depthClamp"].booleanOr(desc.depthClamp);
  desc.slopeBias = source["slopeBias"].numberOr(desc.slopeBias);
  desc.cacheData = readCacheData(source["cacheData"]);
  return desc;
}

Napi::Value createGraphicsPipeline(const Call& call) {
  const auto device = call.object<DeviceObject>(0);
  const Argument source = call.at(1, "pipeline");
  const GraphicsPipelineDesc desc = readGraphicsDesc(source);
  auto pipeline = std::make_shared<PipelineObject>(device, desc.name);
  pipeline->usedBindings = source["usedBindings"].wideInteger();
  pipeline->streams = desc.streams;
  pipeline->colorFormats = desc.colorFormats;
  pipeline->depthFormat = desc.depthFormat;
  pipeline->writesDepth = desc.depthWrite;
  pipeline->native = device->native->createPipeline(desc);
  return call.handleOf(pipeline);
}

Napi::Value pipelineCacheId(const Call& call) {
  const DeviceInfo info = call.object<DeviceObject>(0)->native->info();
  return call.bytes(std::as_bytes(std::span(info.pipelineCacheId)));
}

Napi::Value pipelineCacheData(const Call& call) {
  const PipelineCacheData data = call.object<PipelineObject>(0)->native->cacheData();
  return call.bytes(std::as_bytes(std::span(data)));
}

}  // namespace

void exportPipelineCalls(Exports& exports) {
  exports.add("compileGlsl", compileGlsl);
  exports.add("translateShader", translateShader);
  exports.add("createComputePipeline", createComputePipeline);
  exports.add("createGraphicsPipeline", createGraphicsPipeline);
  exports.add("pipelineCacheId", pipelineCacheId);
  exports.add("pipelineCacheData", pipelineCacheData);
}

}  // namespace frameplan
