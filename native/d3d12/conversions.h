// Conversions from the engine's enumerations to D3D12's.
#pragma once

#include "d3d12/library.h"
#include "descriptions.h"

namespace frameplan::d3d12 {

// The format for target views.
DXGI_FORMAT toFormat(Format format);
// Depth is stored and copied typeless, and shaders read it as a colour format.
DXGI_FORMAT toResourceFormat(Format format);
DXGI_FORMAT toShaderFormat(Format format);
DXGI_FORMAT toFormat(VertexFormat format);

D3D12_RESOURCE_STATES toTextureState(ResourceState state);
D3D12_RESOURCE_STATES toBufferState(ResourceState state);

D3D12_COMMAND_LIST_TYPE toListType(QueueType queue);
D3D12_HEAP_TYPE toHeapType(MemoryKind memory);
D3D12_HEAP_FLAGS toHeapFlags(HeapContents contents);
D3D12_COMPARISON_FUNC toComparison(Compare compare);
D3D12_CULL_MODE toCullMode(CullMode cull);
D3D12_PRIMITIVE_TOPOLOGY toTopology(Topology topology);
D3D12_PRIMITIVE_TOPOLOGY_TYPE toTopologyType(Topology topology);

D3D12_RESOURCE_DESC toResourceDesc(const BufferDesc& desc);
D3D12_RESOURCE_DESC toResourceDesc(const TextureDesc& desc);
D3D12_SAMPLER_DESC toSamplerDesc(const SamplerDesc& desc);

}  // namespace frameplan::d3d12
