// Swap chains. Only the thread that holds the queues configures one and presents.
#include "binding/exports.h"

namespace frameplan {
namespace {

std::shared_ptr<const NativeWindow> readWindow(const Call& call, size_t position) {
  constexpr napi_type_tag kTag{kNativeWindowTagLow, kNativeWindowTagHigh};
  const Argument argument = call.at(position, "window");
  auto window = static_cast<const NativeWindowLink*>(argument.external(kTag))->lock();
  if (!window) throw Error(ErrorCode::kStaleHandle, "the window is destroyed");
  return window;
}

// The queue mutex also guards the swap chain's members.
std::unique_lock<std::mutex> lockAlive(const SwapChainObject& swapChain) {
  std::unique_lock lock(swapChain.device->queueMutex);
  if (swapChain.destroyed) throw Error(ErrorCode::kStaleHandle, "the swap chain is destroyed");
  return lock;
}

std::shared_ptr<SwapChainObject> grantedSwapChain(const Call& call) {
  auto swapChain = call.object<SwapChainObject>(0);
  if (swapChain->device->queueOwner == call.thread()) return swapChain;
  throw Error(ErrorCode::kWrongThread, "Present is granted only to the thread that holds the queues");
}

Napi::Value createSwapChain(const Call& call) {
  const auto device = call.object<DeviceObject>(0);
  const bool vsync = call.at(2, "vsync").booleanOr(true);
  auto swapChain = std::make_shared<SwapChainObject>(device, "swap chain");
  swapChain->window = readWindow(call, 1);
  // The other reference belongs to the window addon.
  require(swapChain->window.use_count() == 2, "a window has one swap chain at a time");
  swapChain->native = device->native->createSwapChain(*swapChain->window, vsync);
  return call.handleOf(swapChain);
}

Napi::Value configureSwapChain(const Call& call) {
  const auto swapChain = grantedSwapChain(call);
  const auto picture = call.object<TextureObject>(1, swapChain->device.get());
  const TextureDesc& desc = picture->desc;
  require(desc.format == Format::kRgba8unorm && !desc.isVolume() && desc.layers == 1 && desc.mips == 1,
          "a swap chain shows a 2D rgba8unorm texture of one mip and layer");
  const auto lock = lockAlive(*swapChain);
  // Keep the previous picture alive until the flush, because copies in flight still read it.
  const auto previous = std::exchange(swapChain->picture, nullptr);
  swapChain->native->configure(*picture->native);
  swapChain->picture = picture;
  return call.nothing();
}

Napi::Value present(const Call& call) {
  const auto swapChain = grantedSwapChain(call);
  const auto lock = lockAlive(*swapChain);
  if (!swapChain->picture || swapChain->picture->destroyed) {
    throw Error(ErrorCode::kStaleHandle, "the swap chain has no picture that is alive");
  }
  return Napi::Boolean::New(call.env(), swapChain->native->present());
}

Napi::Value destroySwapChain(const Call& call) {
  const auto swapChain = call.object<SwapChainObject>(0);
  const auto lock = lockAlive(*swapChain);
  handles::erase(call.at(0, SwapChainObject::kKind).integer());
  swapChain->native.reset();
  swapChain->window.reset();
  return call.nothing();
}

}  // namespace

void exportSwapChainCalls(Exports& exports) {
  exports.add("createSwapChain", createSwapChain);
  exports.add("configureSwapChain", configureSwapChain);
  exports.add("present", present);
  exports.add("destroySwapChain", destroySwapChain);
}

}  // namespace frameplan
