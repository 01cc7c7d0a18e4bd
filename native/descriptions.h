// The descriptions that the binding passes to a back end. Every value has been validated.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol.h"

namespace frameplan {

inline constexpr size_t kQueueCount = EnumNames<QueueType>::kValues.size();

constexpr bool isDepth(Format format) { return format == Format::kDepth16 || format == Format::kDepth32float; }
constexpr uint32_t blockBytes(Format format) { return kBlockBytes.at(static_cast<size_t>(format)); }
constexpr uint32_t blockSide(Format format) { return kBlockSides.at(static_cast<size_t>(format)); }
constexpr bool isCompressed(Format format) { return blockSide(format) > 1; }

struct AdapterInfo {
  std::string name;
  AdapterKind kind = AdapterKind::kSoftware;
  // What the adapter lacks. Empty when the engine can use it.
  std::string missing;
  // The PCI ids.
  uint32_t vendorId = 0;
  uint32_t deviceId = 0;
  // The driver's version, as its vendor writes it.
  std::string driver;
};

// In bytes of device memory.
struct MemoryBudget {
  // What the system lets this process use just now. 0 if it does not say.
  uint64_t budget = 0;
  uint64_t usage = 0;
};

struct DeviceInfo {
  bool dedicatedComputeQueue = false;
  bool dedicatedCopyQueue = false;
  // False when validation was asked for and the API's layer is not installed.
  bool validating = false;
  // The most bytes of a buffer that a shader can bind.
  uint32_t largestBinding = 0;
  // Identifies the adapter and driver, as far as they decide whether pipeline cache data can be used.
  std::vector<uint32_t> pipelineCacheId;
};

struct MemoryRequirements {
  uint64_t size = 0;
  uint64_t alignment = 1;
};

struct HeapDesc {
  std::string name;
  uint64_t size = 0;
  MemoryKind memory = MemoryKind::kDevice;
  HeapContents contents = HeapContents::kBuffers;
};

// A buffer has no usage flags: it supports every use that its memory kind allows.
struct BufferDesc {
  std::string name;
  uint32_t size = 0;
  MemoryKind memory = MemoryKind::kDevice;
};

struct TextureDesc {
  std::string name;
  Format format = Format::kRgba8unorm;
  uint32_t width = 1;
  uint32_t height = 1;
  // Above 1 for a volume, which has one layer.
  uint32_t depth = 1;
  uint32_t layers = 1;
  uint32_t mips = 1;
  uint32_t usage = 0;
  // Lets Vulkan use exclusive sharing, which keeps compression that sharing between queue families may disable.
  bool graphicsQueueOnly = false;

  [[nodiscard]] bool allows(uint32_t flag) const { return (usage & flag) != 0; }
  [[nodiscard]] bool isVolume() const { return depth > 1; }
  [[nodiscard]] uint32_t widthAt(uint32_t mip) const { return std::max(width >> mip, 1U); }
  [[nodiscard]] uint32_t heightAt(uint32_t mip) const { return std::max(height >> mip, 1U); }
  // In blocks. A mip's last ones may reach past its edge.
  [[nodiscard]] uint32_t columnsAt(uint32_t mip) const { return (widthAt(mip) - 1) / blockSide(format) + 1; }
  [[nodiscard]] uint32_t rowsAt(uint32_t mip) const { return (heightAt(mip) - 1) / blockSide(format) + 1; }
};

struct Subresources {
  uint32_t mip = 0;
  uint32_t mipCount = 1;
  uint32_t layer = 0;
  uint32_t layerCount = 1;

  bool operator==(const Subresources&) const = default;
};

struct SamplerDesc {
  Filter magnify = Filter::kLinear;
  Filter minify = Filter::kLinear;
  Filter mip = Filter::kLinear;
  Wrap wrapU = Wrap::kRepeat;
  Wrap wrapV = Wrap::kRepeat;
  uint32_t anisotropy = 1;
};

// The result of Device::translateShader.
using ShaderCode = std::vector<uint8_t>;

// The driver's compiled form of one pipeline. Empty for none. Like shader code, it is trusted.
using PipelineCacheData = std::vector<uint8_t>;

struct VertexStream {
  uint32_t stride = 0;
  bool perInstance = false;
};

struct VertexAttribute {
  uint32_t location = 0;
  uint32_t stream = 0;
  uint32_t offset = 0;
  VertexFormat format = VertexFormat::kFloat32;
};

struct ComputePipelineDesc {
  std::string name;
  ShaderCode compute;
  PipelineCacheData cacheData;
};

// Clip space is D3D12's, with y up, and front faces are counter-clockwise on screen.
struct GraphicsPipelineDesc {
  std::string name;
  ShaderCode vertex;
  // Empty for a pipeline that writes only depth.
  ShaderCode fragment;
  std::vector<VertexStream> streams;
  std::vector<VertexAttribute> attributes;
  std::vector<Format> colorFormats;
  std::optional<Format> depthFormat;
  Topology topology = Topology::kTriangles;
  CullMode cull = CullMode::kBack;
  Blend blend = Blend::kOpaque;
  Compare depthCompare = Compare::kGreater;
  bool depthWrite = true;
  bool depthClamp = false;
  float slopeBias = 0;
  PipelineCacheData cacheData;
};

}  // namespace frameplan
