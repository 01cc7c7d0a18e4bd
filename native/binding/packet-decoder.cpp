#include "binding/packet-decoder.h"

#include <bit>
#include <cstring>
#include <type_traits>

#include "binding/resource-rules.h"

namespace frameplan {
namespace {

[[noreturn]] void refuse(const char* rule) { throw Error(ErrorCode::kBadPacket, rule); }

void check(bool holds, const char* rule) {
  if (!holds) [[unlikely]] {
    refuse(rule);
  }
}

template <class Enum>
Enum enumeration(uint32_t value) {
  check(value < EnumNames<Enum>::kValues.size(), "a field is outside its enumeration");
  return static_cast<Enum>(value);
}

}  // namespace

template <class Type>
Type& PacketDecoder::use(uint32_t handle) {
  const auto known = list_.referenced.find(handle);
  if (known != list_.referenced.end()) {
    if (auto* object = dynamic_cast<Type*>(known->second.get())) return *object;
  }
  const auto object = handles::get<Type>(handle, list_.device.get());
  if (const auto* texture = dynamic_cast<const TextureObject*>(static_cast<const Object*>(object.get()))) {
    check(!texture->desc.graphicsQueueOnly || list_.allocator->queue == QueueType::kGraphics,
          "the texture is for the graphics queue alone");
  }
  list_.referenced.emplace(handle, object);
  return *object;
}

template <class Packet>
const std::byte* PacketDecoder::step(const std::byte* fields, const std::byte* end) {
  constexpr size_t kSize = std::is_empty_v<Packet> ? 0 : sizeof(Packet);
  check(static_cast<size_t>(end - fields) >= kSize, "it is cut short");
  // The memory may be shared: copy first, then check the copy.
  Packet packet{};
  if constexpr (kSize > 0) std::memcpy(&packet, fields, kSize);
  run(packet);
  return fields + kSize;
}

void PacketDecoder::decode(std::span<const std::byte> packets) {
  check(packets.size() % sizeof(uint32_t) == 0, "packets are made of whole words");
  const std::byte* next = packets.data();
  const std::byte* const end = next + packets.size();
  uint32_t opcode = 0;
  try {
    while (next != end) {
      std::memcpy(&opcode, next, sizeof opcode);
      next += sizeof opcode;
      switch (static_cast<Opcode>(opcode)) {
#define FRAMEPLAN_DECODE(Name)            \
  case Opcode::k##Name:                   \
    next = step<Name##Packet>(next, end); \
    break;
        FRAMEPLAN_FOR_EACH_PACKET(FRAMEPLAN_DECODE)
#undef FRAMEPLAN_DECODE
        default:
          refuse("no such opcode");
      }
    }
  } catch (const Error& error) {
    const bool known = opcode < EnumNames<Opcode>::kValues.size();
    const std::string command = known ? nameOf(static_cast<Opcode>(opcode)) : std::to_string(opcode);
    throw Error(error.code(), command + " in list \"" + list_.name + "\": " + error.what());
  }
}

void PacketDecoder::close() {
  if (rendering_) native_.endRendering();
  native_.flushBarriers();
  native_.close();
}

void PacketDecoder::beginOutsideRendering() {
  check(!rendering_, "it cannot come between beginRendering and endRendering");
  native_.flushBarriers();
}

BufferRange PacketDecoder::bufferRange(uint32_t handle, uint32_t offset, uint64_t size, MemoryKind forbidden) {
  auto& buffer = use<BufferObject>(handle);
  check(buffer.desc.memory != forbidden, "the GPU only reads upload memory, and only copies into readback memory");
  check(size > 0 && offset + size <= buffer.desc.size, "the range is empty, or outside the buffer");
  return {buffer.native.get(), offset, static_cast<uint32_t>(size)};
}

void PacketDecoder::run(const BarrierPacket& packet) {
  check(!rendering_, "it cannot come between beginRendering and endRendering");
  const Transition transition{enumeration<ResourceState>(packet.before), enumeration<ResourceState>(packet.after),
                              packet.flags};
  const QueueType queue = list_.allocator->queue;
  check(queueCanName(queue, transition.before) && queueCanName(queue, transition.after),
        "this queue cannot name that state");
  auto& resource = use<ResourceObject>(packet.resource);
  if (auto* texture = dynamic_cast<TextureObject*>(&resource)) {
    const Subresources range{packet.mip, packet.mipCount, packet.layer, packet.layerCount};
    check(contains(texture->desc, range), "the mips or layers are outside the texture");
    check(canEnter(texture->desc, transition.before) && canEnter(texture->desc, transition.after),
          "the texture's usage does not allow that state");
    native_.barrier(*texture->native, range, transition);
  } else {
    auto& buffer = dynamic_cast<BufferObject&>(resource);
    check(canEnter(buffer.desc, transition.before) && canEnter(buffer.desc, transition.after),
          "the buffer cannot take that state");
    native_.barrier(*buffer.native, transition);
  }
}

Target PacketDecoder::target(uint32_t handle, uint32_t mip, uint32_t layer, bool depth) {
  check(!rendering_, "targets come before beginRendering");
  auto& texture = use<TextureObject>(handle);
  const TextureDesc& desc = texture.desc;
  check(desc.allows(TextureUsage::kTarget) && isDepth(desc.format) == depth, "the texture is not that kind of target");
  check(contains(desc, {mip, 1, layer, 1}), "the mip or layer is outside the texture");
  if (targets_.colors.empty() && !targets_.depth) {
    targets_.width = desc.widthAt(mip);
    targets_.height = desc.heightAt(mip);
  }
  check(desc.widthAt(mip) == targets_.width && desc.heightAt(mip) == targets_.height, "the targets differ in size");
  if (depth) {
    depthFormat_ = desc.format;
  } else {
    colorFormats_.push_back(desc.format);
  }
  return {texture.native.get(), mip, layer};
}

void PacketDecoder::run(const ColorTargetPacket& packet) {
  check(targets_.colors.size() < limits::kColorTargets, "there are too many colour targets");
  Target color = target(packet.texture, packet.mip, packet.layer, false);
  color.clear = packet.clear != 0;
  color.clearValue = {packet.red, packet.green, packet.blue, packet.alpha};
  targets_.colors.push_back(color);
}

void PacketDecoder::run(const DepthTargetPacket& packet) {
  check(packet.depth >= 0 && packet.depth <= 1, "depth clears to a value from 0 to 1");
  check(packet.clear == 0 || packet.readOnly == 0, "a read-only target cannot be cleared");
  Target depth = target(packet.texture, packet.mip, packet.layer, true);
  depth.clear = packet.clear != 0;
  depth.readOnly = packet.readOnly != 0;
  depth.clearValue[0] = packet.depth;
  targets_.depth = depth;
}

void PacketDecoder::run(const BeginRenderingPacket& /*packet*/) {
  check(list_.allocator->queue == QueueType::kGraphics, "only the graphics queue renders");
  check(!targets_.colors.empty() || targets_.depth, "there are no targets");
  beginOutsideRendering();
  native_.beginRendering(targets_);
  rendering_ = true;
  native_.setViewport({0, 0, targets_.width, targets_.height});
}

void PacketDecoder::run(const EndRenderingPacket& /*packet*/) {
  check(rendering_, "rendering has not begun");
  native_.endRendering();
  rendering_ = false;
  drawReady_ = false;
  targets_ = {};
  colorFormats_.clear();
  depthFormat_.reset();
}

void PacketDecoder::run(const ViewportPacket& packet) {
  check(rendering_, "rendering has not begun");
  check(packet.width > 0 && uint64_t{packet.x} + packet.width <= targets_.width && packet.height > 0 &&
            uint64_t{packet.y} + packet.height <= targets_.height,
        "the rectangle is empty, or outside the targets");
  native_.setViewport(packet);
}

void PacketDecoder::run(const PipelinePacket& packet) {
  auto& pipeline = use<PipelineObject>(packet.pipeline);
  const QueueType queue = list_.allocator->queue;
  check(queue == QueueType::kGraphics || (queue == QueueType::kCompute && pipeline.isCompute),
        "this queue cannot run that pipeline");
  native_.setPipeline(*pipeline.native);
  // Both APIs keep graphics and compute bindings apart.
  if (pipeline_ == nullptr || pipeline_->isCompute != pipeline.isCompute) {
    tableChanged_ = table_.has_value();
    firstChangedWord_ = 0;
    endChangedWord_ = limits::kConstantWords;
  }
  // D3D12 binds strides with the vertex buffers, so a new pipeline must bind them again.
  for (BoundBuffer& bound : vertexBuffers_) bound.changed = true;
  pipeline_ = &pipeline;
  drawReady_ = false;
}

void PacketDecoder::run(const TableTexturePacket& packet) {
  const bool storage = table::kStorageTextures.holds(packet.binding);
  check(storage || table::kTextures.holds(packet.binding), "that binding does not take a texture");
  auto& texture = use<TextureObject>(packet.texture);
  const TextureView view{texture.native.get(),
                         enumeration<ViewDimension>(packet.dimension),
                         {packet.mip, packet.mipCount, packet.layer, packet.layerCount}};
  check(texture.desc.allows(storage ? TextureUsage::kStorage : TextureUsage::kSampled),
        "the texture's usage does not allow that binding");
  check(canView(texture.desc, view.dimension, view.range), "the texture has no such dimension, mips or layers");
  check(!storage || packet.mipCount == 1, "a storage view has one mip");
  entries_.at(packet.binding).view = view;
  pendingBindings_ |= uint64_t{1} << packet.binding;
}

void PacketDecoder::run(const TableBufferPacket& packet) {
  const bool constants = table::kConstantBuffers.holds(packet.binding);
  const bool storage = table::kStorageBuffers.holds(packet.binding);
  check(constants || storage || table::kReadBuffers.holds(packet.binding), "that binding does not take a buffer");
  check(packet.offset % limits::kBufferBindingAlignment == 0 && packet.size % sizeof(uint32_t) == 0,
        "a bound range starts on a multiple of 256 bytes and holds whole words");
  check(
      !constants || (packet.size <= limits::kConstantBufferBytes && packet.size % limits::kBufferBindingAlignment == 0),
      "a constant buffer is a multiple of 256 bytes, and 64 KiB at most");
  check(!storage || use<BufferObject>(packet.buffer).desc.memory == MemoryKind::kDevice,
        "shaders write only device memory");
  entries_.at(packet.binding).range = bufferRange(packet.buffer, packet.offset, packet.size, MemoryKind::kReadback);
  pendingBindings_ |= uint64_t{1} << packet.binding;
}

void PacketDecoder::run(const BindTablePacket& packet) {
  check(packet.table < limits::kTables, "there is no such table");
  const auto claim = list_.device->inFlight.claimTable(packet.table, self_.lock());
  native_.writeTable(packet.table, entries_);
  entries_ = {};
  boundBindings_ = std::exchange(pendingBindings_, 0);
  table_ = packet.table;
  tableChanged_ = true;
  drawReady_ = false;
}

void PacketDecoder::run(const ConstantPacket& packet) {
  check(packet.word < limits::kConstantWords, "the word is past the push constants");
  constants_[packet.word] = packet.value;
  firstChangedWord_ = std::min(firstChangedWord_, packet.word);
  endChangedWord_ = std::max(endChangedWord_, packet.word + 1);
}

void PacketDecoder::run(const VertexBufferPacket& packet) {
  check(packet.stream < limits::kVertexStreams, "there is no such stream");
  check(packet.offset % sizeof(uint32_t) == 0, "the offset is not a multiple of 4");
  vertexBuffers_.at(packet.stream) = {bufferRange(packet.buffer, packet.offset, packet.size, MemoryKind::kReadback),
                                      true};
  drawReady_ = false;
}

void PacketDecoder::run(const IndexBufferPacket& packet) {
  check(list_.allocator->queue == QueueType::kGraphics, "only the graphics queue renders");
  check(packet.offset % sizeof(uint32_t) == 0, "the offset is not a multiple of 4");
  native_.setIndexBuffer(bufferRange(packet.buffer, packet.offset, packet.size, MemoryKind::kReadback));
  indexLimit_ = packet.size / sizeof(uint32_t);
}

void PacketDecoder::prepareBindings() {
  if (const uint64_t missing = pipeline_->usedBindings & ~boundBindings_; missing != 0) {
    throw Error(ErrorCode::kBadPacket, "pipeline \"" + pipeline_->name + "\" uses binding " +
                                           std::to_string(std::countr_zero(missing)) + ", which is not bound");
  }
  if (std::exchange(tableChanged_, false)) native_.setTable(table_.value_or(0));
}

void PacketDecoder::flushConstants() {
  if (endChangedWord_ == 0) return;
  native_.setConstants(firstChangedWord_,
                       std::span(constants_).subspan(firstChangedWord_, endChangedWord_ - firstChangedWord_));
  firstChangedWord_ = limits::kConstantWords;
  endChangedWord_ = 0;
}

void PacketDecoder::prepareDraw() {
  check(rendering_, "rendering has not begun");
  check(pipeline_ != nullptr && !pipeline_->isCompute, "no graphics pipeline is set");
  check(pipeline_->colorFormats == colorFormats_ && pipeline_->depthFormat == depthFormat_,
        "the pipeline was made for other target formats");
  check(!pipeline_->writesDepth || !targets_.depth || !targets_.depth->readOnly, "the depth target is read-only");
  prepareBindings();
  vertexLimit_ = instanceLimit_ = UINT32_MAX;
  for (uint32_t stream = 0; stream < pipeline_->streams.size(); ++stream) {
    const auto& [stride, perInstance] = pipeline_->streams[stream];
    BoundBuffer& bound = vertexBuffers_.at(stream);
    check(bound.range.buffer != nullptr, "a vertex stream of the pipeline has no buffer");
    if (std::exchange(bound.changed, false)) native_.setVertexBuffer(stream, bound.range, stride);
    uint64_t& limit = perInstance ? instanceLimit_ : vertexLimit_;
    limit = std::min<uint64_t>(limit, bound.range.size / stride);
  }
  drawReady_ = true;
}

void PacketDecoder::run(const DrawPacket& packet) {
  if (!drawReady_) prepareDraw();
  check(uint64_t{packet.firstVertex} + packet.vertexCount <= vertexLimit_, "vertices are outside their buffer");
  check(uint64_t{packet.firstInstance} + packet.instanceCount <= instanceLimit_, "instances are outside their buffer");
  flushConstants();
  // D3D12's debug layer objects to an empty draw or dispatch.
  if (packet.vertexCount > 0 && packet.instanceCount > 0) native_.draw(packet);
}

// The CPU cannot check index values. Robust buffer access bounds the vertex fetches.
void PacketDecoder::run(const DrawIndexedPacket& packet) {
  if (!drawReady_) prepareDraw();
  check(indexLimit_ > 0 && uint64_t{packet.firstIndex} + packet.indexCount <= indexLimit_,
        "indices are outside their buffer");
  check(packet.baseVertex < vertexLimit_ && packet.baseVertex <= INT32_MAX, "vertices are outside their buffer");
  check(uint64_t{packet.firstInstance} + packet.instanceCount <= instanceLimit_, "instances are outside their buffer");
  flushConstants();
  if (packet.indexCount > 0 && packet.instanceCount > 0) native_.drawIndexed(packet);
}

void PacketDecoder::run(const DrawIndirectPacket& packet) {
  if (!drawReady_) prepareDraw();
  check(packet.offset % sizeof(uint32_t) == 0, "the offset is not a multiple of 4");
  const BufferRange arguments = bufferRange(packet.buffer, packet.offset, sizeof(DrawPacket), MemoryKind::kReadback);
  flushConstants();
  native_.drawIndirect(*arguments.buffer, arguments.offset);
}

void PacketDecoder::run(const DispatchPacket& packet) {
  check(pipeline_ != nullptr && pipeline_->isCompute, "no compute pipeline is set");
  check(std::max({packet.x, packet.y, packet.z}) <= limits::kDispatchGroups, "there are more than 65535 groups");
  beginOutsideRendering();
  prepareBindings();
  flushConstants();
  if (std::min({packet.x, packet.y, packet.z}) > 0) native_.dispatch(packet);
}

void PacketDecoder::run(const DispatchIndirectPacket& packet) {
  check(pipeline_ != nullptr && pipeline_->isCompute, "no compute pipeline is set");
  check(packet.offset % sizeof(uint32_t) == 0, "the offset is not a multiple of 4");
  const BufferRange arguments =
      bufferRange(packet.buffer, packet.offset, sizeof(DispatchPacket), MemoryKind::kReadback);
  beginOutsideRendering();
  prepareBindings();
  flushConstants();
  native_.dispatchIndirect(*arguments.buffer, arguments.offset);
}

void PacketDecoder::run(const CopyBufferPacket& packet) {
  check(packet.source != packet.destination, "a buffer cannot be in both copy states");
  const BufferRange source = bufferRange(packet.source, packet.sourceOffset, packet.size, MemoryKind::kReadback);
  const BufferRange destination =
      bufferRange(packet.destination, packet.destinationOffset, packet.size, MemoryKind::kUpload);
  beginOutsideRendering();
  native_.copyBuffer(source, *destination.buffer, destination.offset);
}

template <class Packet>
TextureCopy PacketDecoder::textureCopy(const Packet& packet, MemoryKind forbidden) {
  auto& texture = use<TextureObject>(packet.texture);
  const TextureDesc& desc = texture.desc;
  check(!desc.isVolume(), "only 2D textures are copied");
  check(contains(desc, {packet.mip, 1, packet.layer, 1}), "the mip or layer is outside the texture");
  const uint64_t endRow = uint64_t{packet.firstRow} + packet.rowCount;
  const uint32_t rows = desc.rowsAt(packet.mip);
  check(packet.rowCount > 0 && endRow <= rows, "the rows are outside the texture");
  check(!isDepth(desc.format) || (std::is_same_v<Packet, CopyToTexturePacket> && packet.rowCount == rows &&
                                  list_.allocator->queue == QueueType::kGraphics),
        "depth is only copied to a texture, whole, by the graphics queue");
  check(packet.firstRow % limits::kCopyRowGranularity == 0 &&
            (endRow == rows || endRow % limits::kCopyRowGranularity == 0),
        "a part of a texture starts and ends on a multiple of 16 rows");
  const uint32_t rowBytes = desc.columnsAt(packet.mip) * blockBytes(desc.format);
  check(packet.rowPitch >= rowBytes && packet.rowPitch % limits::kRowPitchAlignment == 0,
        "the row pitch is a multiple of 256 bytes that holds a row");
  check(packet.offset % limits::kTexturePlacementAlignment == 0, "the offset is not a multiple of 512");
  const uint64_t size = uint64_t{packet.rowPitch} * (packet.rowCount - 1) + rowBytes;
  Buffer* buffer = bufferRange(packet.buffer, packet.offset, size, forbidden).buffer;
  beginOutsideRendering();
  return {buffer,     packet.offset, packet.rowPitch, texture.native.get(),
          packet.mip, packet.layer,  packet.firstRow, packet.rowCount};
}

void PacketDecoder::run(const CopyToTexturePacket& packet) {
  native_.copyToTexture(textureCopy(packet, MemoryKind::kReadback));
}

void PacketDecoder::run(const CopyFromTexturePacket& packet) {
  native_.copyFromTexture(textureCopy(packet, MemoryKind::kUpload));
}

void PacketDecoder::run(const TimestampPacket& packet) {
  check(packet.index < limits::kTimestamps, "there is no such timestamp");
  check(std::ranges::count(list_.timestamps, packet.index) == 0, "a list writes a timestamp once");
  beginOutsideRendering();
  list_.timestamps.push_back(packet.index);
  native_.timestamp(packet.index);
}

}  // namespace frameplan
