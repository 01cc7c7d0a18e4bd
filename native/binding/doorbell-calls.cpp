// The event that the submit thread sleeps on. Jobs signal it directly, and fences through a watcher thread.
#include <condition_variable>
#include <map>
#include <thread>

#include "binding/exports.h"

namespace frameplan {
namespace {

class Bell {
 public:
  void ring() {
    {
      const std::lock_guard lock(mutex_);
      rung_ = true;
    }
    wake_.notify_one();
  }

  // Returns at once if it was rung since the last wait. False on timeout.
  bool wait(std::chrono::milliseconds timeout) {
    std::unique_lock lock(mutex_);
    wake_.wait_for(lock, timeout, [this] { return rung_; });
    return std::exchange(rung_, false);
  }

 private:
  std::mutex mutex_;
  std::condition_variable wake_;
  bool rung_ = false;
};

// One thread per fence: Vulkan cannot signal an event from a fence, and some drivers spin in a wait-any.
class FenceWatcher {
 public:
  FenceWatcher(std::shared_ptr<FenceObject> fence, Bell& bell)
      : fence_(std::move(fence)), bell_(bell), thread_([this] { watch(); }) {}
  FenceWatcher(const FenceWatcher&) = delete;
  FenceWatcher& operator=(const FenceWatcher&) = delete;

  ~FenceWatcher() {
    stopping_ = true;
    request_.ring();
    thread_.join();
  }

  void ringAt(uint64_t value) {
    if (wanted_.exchange(value) != value) request_.ring();
  }

 private:
  // The fence wait's timeout, which bounds how long the thread takes to stop when a fence never completes.
  static constexpr std::chrono::milliseconds kWaitTimeout{100};
  static constexpr std::chrono::hours kIdle{1};

  bool reached(uint64_t value) {
    try {
      return fence_->native->wait(value, kWaitTimeout);
    } catch (const Error&) {
      return true;  // The submit thread gets the same error when it reads the fence.
    }
  }

  void watch() {
    uint64_t rungFor = 0;
    while (!stopping_) {
      const uint64_t value = wanted_;
      if (value == rungFor) {
        request_.wait(kIdle);
      } else if (reached(value)) {
        rungFor = value;
        bell_.ring();
      }
    }
  }

  std::shared_ptr<FenceObject> fence_;
  Bell& bell_;
  Bell request_;
  std::atomic<uint64_t> wanted_ = 0;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

struct DoorbellObject : Object {
  static constexpr const char* kKind = "doorbell";
  using Object::Object;

  Bell bell;
  std::mutex watchersMutex;
  std::map<const FenceObject*, FenceWatcher> watchers;
};

Napi::Value createDoorbell(const Call& call) {
  return call.handleOf(std::make_shared<DoorbellObject>(call.object<DeviceObject>(0), "doorbell"));
}

Napi::Value ringDoorbell(const Call& call) {
  call.object<DoorbellObject>(0)->bell.ring();
  return call.nothing();
}

Napi::Value ringDoorbellAt(const Call& call) {
  const auto doorbell = call.object<DoorbellObject>(0);
  const auto fence = call.object<FenceObject>(1, doorbell->device.get());
  const uint64_t value = call.at(2, "value").wideInteger();
  const std::lock_guard lock(doorbell->watchersMutex);
  doorbell->watchers.try_emplace(fence.get(), fence, doorbell->bell).first->second.ringAt(value);
  return call.nothing();
}

Napi::Value waitForDoorbell(const Call& call) {
  const std::chrono::milliseconds timeout(call.at(1, "timeout").integer(0, INT32_MAX));
  return Napi::Boolean::New(call.env(), call.object<DoorbellObject>(0)->bell.wait(timeout));
}

}  // namespace

void exportDoorbellCalls(Exports& exports) {
  exports.add("createDoorbell", createDoorbell);
  exports.add("ringDoorbell", ringDoorbell);
  exports.add("ringDoorbellAt", ringDoorbellAt);
  exports.add("waitForDoorbell", waitForDoorbell);
}

}  // namespace frameplan
