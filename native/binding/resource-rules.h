// Validation rules for resources and queues. They follow D3D12, the stricter of the two APIs.
#pragma once

#include "descriptions.h"

namespace frameplan {

inline bool contains(const TextureDesc& desc, const Subresources& range) {
  return range.mipCount > 0 && uint64_t{range.mip} + range.mipCount <= desc.mips && range.layerCount > 0 &&
         uint64_t{range.layer} + range.layerCount <= desc.layers;
}

// A plain 2D view in D3D12 cannot choose a layer.
inline bool canView(const TextureDesc& desc, ViewDimension dimension, const Subresources& range) {
  if (!contains(desc, range) || desc.isVolume() != (dimension == ViewDimension::kVolume)) return false;
  return dimension == ViewDimension::kArray || (range.layer == 0 && range.layerCount == 1);
}

inline bool queueCanName(QueueType queue, ResourceState state) {
  if (queue == QueueType::kGraphics || state == ResourceState::kCommon) return true;
  if (queue == QueueType::kCopy) return false;
  return state == ResourceState::kComputeRead || state == ResourceState::kStorage ||
         state == ResourceState::kCopySource || state == ResourceState::kCopyDest || state == ResourceState::kIndirect;
}

inline bool canEnter(const TextureDesc& desc, ResourceState state) {
  switch (state) {
    case ResourceState::kRenderTarget:
      return desc.allows(TextureUsage::kTarget) && !isDepth(desc.format);
    case ResourceState::kDepthWrite:
    case ResourceState::kDepthRead:
      return desc.allows(TextureUsage::kTarget) && isDepth(desc.format);
    case ResourceState::kShaderRead:
    case ResourceState::kComputeRead:
      return desc.allows(TextureUsage::kSampled);
    case ResourceState::kStorage:
      return desc.allows(TextureUsage::kStorage);
    case ResourceState::kGeometry:
    case ResourceState::kIndirect:
      return false;
    default:
      return true;
  }
}

// Upload and readback buffers never leave the state that they were made in.
inline bool canEnter(const BufferDesc& desc, ResourceState state) {
  return desc.memory == MemoryKind::kDevice && state != ResourceState::kRenderTarget &&
         state != ResourceState::kDepthWrite && state != ResourceState::kDepthRead;
}

}  // namespace frameplan
