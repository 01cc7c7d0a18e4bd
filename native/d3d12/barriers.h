#pragma once

#include "d3d12/resources.h"

namespace frameplan::d3d12 {

inline constexpr UINT kAllSubresources = D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES;

D3D12_RESOURCE_BARRIER transitionBarrier(ID3D12Resource* resource, UINT subresource, D3D12_RESOURCE_STATES before,
                                         D3D12_RESOURCE_STATES after);

// Batches one list's legacy barriers into as few ResourceBarrier calls as possible.
class BarrierBatch {
 public:
  BarrierBatch(ID3D12GraphicsCommandList& list, QueueType queue) : list_(list), queue_(queue) {}

  void add(const Buffer& buffer, const Transition& transition);
  void add(const Texture& texture, const Subresources& range, const Transition& transition);
  void flush();

 private:
  using Barriers = std::vector<D3D12_RESOURCE_BARRIER>;
  struct Discard {
    ID3D12Resource* resource;
    D3D12_DISCARD_REGION region;
  };

  void begin(ID3D12Resource* resource, bool whole, const Transition& transition);
  void record(Barriers& barriers);

  ID3D12GraphicsCommandList& list_;
  QueueType queue_;
  std::vector<ID3D12Resource*> resources_;
  // Recorded in this order.
  Barriers barriers_;
  std::vector<Discard> discards_;
  Barriers afterDiscards_;
};

}  // namespace frameplan::d3d12
