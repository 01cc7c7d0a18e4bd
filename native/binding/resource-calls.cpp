// Heaps, placed resources, mapped memory and persistent descriptors.
#include <bit>
#include <cstring>

#include "binding/exports.h"
#include "binding/resource-rules.h"
#include "kernels/stream-copy.h"

namespace frameplan {
namespace {

constexpr uint64_t kLargestHeap = uint64_t{1} << 36;
constexpr uint32_t kLargestBuffer = 1U << 31;

BufferDesc readBufferDesc(const Argument& source) {
  return {source["name"].text(), source["size"].integer(1, kLargestBuffer),
          source["memory"].choiceOr(MemoryKind::kDevice)};
}

TextureDesc readTextureDesc(const Argument& source) {
  TextureDesc desc;
  desc.name = source["name"].text();
  desc.format = source["format"].choice<Format>();
  desc.depth = source["depth"].integerOr(1, 1, limits::kVolumeSize);
  const uint32_t largest = desc.isVolume() ? limits::kVolumeSize : limits::kTextureSize;
  desc.width = source["width"].integer(1, largest);
  desc.height = source["height"].integer(1, largest);
  desc.layers = source["layers"].integerOr(1, 1, desc.isVolume() ? 1 : limits::kTextureLayers);
  const auto fullChain = static_cast<uint32_t>(std::bit_width(std::max({desc.width, desc.height, desc.depth})));
  desc.mips = source["mips"].integerOr(1, 1, fullChain);
  desc.usage = source["usage"].flags<TextureUsage>();
  desc.graphicsQueueOnly = source["graphicsQueueOnly"].booleanOr(false);

  const bool storable =
      !isDepth(desc.format) && desc.format != Format::kRgba8srgb && desc.format != Format::kBgra8unorm;
  require(storable || !desc.allows(TextureUsage::kStorage), "a depth, sRGB or BGRA texture cannot be storage");
  require(!desc.isVolume() || !desc.allows(TextureUsage::kTarget), "a volume cannot be a target");
  require(!isDepth(desc.format) || desc.allows(TextureUsage::kTarget), "a depth texture must be a target");
  require(!isCompressed(desc.format) || (desc.usage == TextureUsage::kSampled && !desc.isVolume()),
          "a block-compressed texture is 2D, and only sampled");
  require(desc.width % blockSide(desc.format) == 0 && desc.height % blockSide(desc.format) == 0,
          "the sides of a block-compressed texture are multiples of 4");
  return desc;
}

template <class Desc>
Napi::Value describeRequirements(const Call& call, const Desc& desc) {
  const auto [size, alignment] = call.object<DeviceObject>(0)->native->requirements(desc);
  auto result = Napi::Object::New(call.env());
  result.Set("size", static_cast<double>(size));
  result.Set("alignment", static_cast<double>(alignment));
  return result;
}

Napi::Value bufferRequirements(const Call& call) {
  return describeRequirements(call, readBufferDesc(call.at(1, "buffer")));
}

Napi::Value textureRequirements(const Call& call) {
  return describeRequirements(call, readTextureDesc(call.at(1, "texture")));
}

Napi::Value createHeap(const Call& call) {
  const auto device = call.object<DeviceObject>(0);
  const Argument source = call.at(1, "heap");
  const HeapDesc desc{source["name"].text(), source["size"].wideInteger(1, kLargestHeap),
                      source["memory"].choice<MemoryKind>(), source["contents"].choice<HeapContents>()};
  require(desc.memory == MemoryKind::kDevice || desc.contents == HeapContents::kBuffers,
          "upload and readback heaps hold only buffers");
  auto heap = std::make_shared<HeapObject>(device, desc.name);
  heap->desc = desc;
  heap->native = device->native->createHeap(desc);
  return call.handleOf(heap);
}

// Arguments: heap, offset, description.
template <class Placed, class Desc, class Create>
Napi::Value place(const Call& call, const Desc& desc, MemoryKind memory, HeapContents contents, Create create) {
  const auto heap = call.object<HeapObject>(0);
  const uint64_t offset = call.at(1, "offset").wideInteger();
  Device& device = *heap->device->native;
  const auto [size, alignment] = device.requirements(desc);
  require(heap->desc.memory == memory && heap->desc.contents == contents, "the heap is for another kind of resource");
  require(offset % alignment == 0 && offset + size <= heap->desc.size, "the place is misaligned, or outside the heap");
  auto resource = std::make_shared<Placed>(heap->device, desc.name);
  resource->heap = heap;
  resource->desc = desc;
  resource->native = (device.*create)(desc, heap->native.get(), offset);
  return call.handleOf(resource);
}

Napi::Value createBuffer(const Call& call) {
  const BufferDesc desc = readBufferDesc(call.at(2, "buffer"));
  return place<BufferObject>(call, desc, desc.memory, HeapContents::kBuffers, &Device::createBuffer);
}

Napi::Value createTexture(const Call& call) {
  const TextureDesc desc = readTextureDesc(call.at(2, "texture"));
  const HeapContents contents = desc.allows(TextureUsage::kTarget) ? HeapContents::kTargets : HeapContents::kTextures;
  return place<TextureObject>(call, desc, MemoryKind::kDevice, contents, &Device::createTexture);
}

// Arguments: device, description.
template <class Dedicated, class Desc, class Create>
Napi::Value createDedicated(const Call& call, const Desc& desc, Create create) {
  const auto device = call.object<DeviceObject>(0);
  auto resource = std::make_shared<Dedicated>(device, desc.name);
  resource->desc = desc;
  resource->native = (*device->native.*create)(desc, nullptr, 0);
  return call.handleOf(resource);
}

Napi::Value createDedicatedBuffer(const Call& call) {
  return createDedicated<BufferObject>(call, readBufferDesc(call.at(1, "buffer")), &Device::createBuffer);
}

Napi::Value createDedicatedTexture(const Call& call) {
  return createDedicated<TextureObject>(call, readTextureDesc(call.at(1, "texture")), &Device::createTexture);
}

// Arguments: buffer, offset, bytes. Upload memory is written and readback memory is read.
template <MemoryKind kMemory>
Napi::Value copyMapped(const Call& call) {
  const auto buffer = call.object<BufferObject>(0);
  const uint32_t offset = call.at(1, "offset").integer();
  const std::span<std::byte> bytes = call.at(2, "bytes").bytes();
  require(buffer->desc.memory == kMemory, "the CPU writes only upload buffers, and reads only readback buffers");
  require(uint64_t{offset} + bytes.size() <= buffer->desc.size, "the range is outside the buffer");
  if (bytes.empty()) return call.nothing();
  if constexpr (kMemory == MemoryKind::kUpload) {
    kernels::streamCopy(buffer->native->mapped() + offset, bytes.data(), bytes.size());
  } else {
    std::memcpy(bytes.data(), buffer->native->mapped() + offset, bytes.size());
  }
  return call.nothing();
}

Napi::Value writeBindlessTexture(const Call& call) {
  const auto device = call.object<DeviceObject>(0);
  const uint32_t slot = call.at(1, "slot").integer(0, limits::kBindlessTextures - 1);
  const auto texture = call.object<TextureObject>(2, device.get());
  const TextureView view{
      texture->native.get(), ViewDimension::kArray, {0, texture->desc.mips, call.at(3, "layer").integer(), 1}};
  require(texture->desc.allows(TextureUsage::kSampled) && canView(texture->desc, view.dimension, view.range),
          "a bindless slot takes one layer of a sampled 2D texture");
  const std::lock_guard lock(device->bindlessMutex);
  device->checkAlive();
  device->native->writeBindlessTexture(slot, view);
  device->bindless[slot] = texture;
  return call.nothing();
}

Napi::Value writeSampler(const Call& call) {
  const auto device = call.object<DeviceObject>(0);
  const uint32_t slot = call.at(1, "slot").integer(0, limits::kSamplers - 1);
  const Argument source = call.at(2, "sampler");
  const SamplerDesc desc{source["magnify"].choice<Filter>(), source["minify"].choice<Filter>(),
                         source["mip"].choice<Filter>(),     source["wrapU"].choice<Wrap>(),
                         source["wrapV"].choice<Wrap>(),     source["anisotropy"].integerOr(1, 1, 16)};
  const std::lock_guard lock(device->bindlessMutex);
  require(!device->samplers.test(slot), "a sampler slot is written once");
  device->native->writeSampler(slot, desc);
  device->samplers.set(slot);
  return call.nothing();
}

Napi::Value destroy(const Call& call) {
  const uint32_t handle = call.at(0, "handle").integer();
  const auto object = handles::find(handle);
  if (!object) throw Error(ErrorCode::kStaleHandle, "handle " + std::to_string(handle) + " is already destroyed");
  require(object->device && dynamic_cast<ListObject*>(object.get()) == nullptr &&
              dynamic_cast<AllocatorObject*>(object.get()) == nullptr &&
              dynamic_cast<SwapChainObject*>(object.get()) == nullptr,
          "devices, allocators and swap chains have their own calls, and lists end with their allocator's reset");
  if (const auto* fence = dynamic_cast<FenceObject*>(object.get())) {
    const std::lock_guard lock(fence->device->queueMutex);
    require(fence->highestWait <= fence->highestSignal, "a queue still waits for the fence");
  }
  handles::erase(handle);
  return call.nothing();
}

}  // namespace

void exportResourceCalls(Exports& exports) {
  exports.add("bufferRequirements", bufferRequirements);
  exports.add("textureRequirements", textureRequirements);
  exports.add("createHeap", createHeap);
  exports.add("createBuffer", createBuffer);
  exports.add("createTexture", createTexture);
  exports.add("createDedicatedBuffer", createDedicatedBuffer);
  exports.add("createDedicatedTexture", createDedicatedTexture);
  exports.add("writeBuffer", copyMapped<MemoryKind::kUpload>);
  exports.add("readBuffer", copyMapped<MemoryKind::kReadback>);
  exports.add("writeBindlessTexture", writeBindlessTexture);
  exports.add("writeSampler", writeSampler);
  exports.add("destroy", destroy);
}

}  // namespace frameplan
