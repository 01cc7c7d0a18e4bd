#pragma once

#include <memory>

#include "d3d12/library.h"
#include "findings.h"

namespace frameplan::d3d12 {

// The ID3D12Device and its debug layer, which every other object of the back end refers to. Any thread.
class Context {
 public:
  // With `findings`, the debug layer is switched on where it is installed.
  Context(IDXGIAdapter1& adapter, std::shared_ptr<Findings> findings);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] ID3D12Device& device() const { return *device_.Get(); }
  [[nodiscard]] bool validating() const { return messages_.Get() != nullptr; }

  // Collects the debug layer's messages, then throws if `result` is a failure.
  void check(HRESULT result, std::string_view action) const;
  // The layer has no callback before Windows 11, so its queue is polled.
  void collectMessages() const;

 private:
  void filterMessages();

  ComPtr<ID3D12Device> device_;
  ComPtr<ID3D12InfoQueue> messages_;
  std::shared_ptr<Findings> findings_;
};

}  // namespace frameplan::d3d12
