#pragma once

#include <atomic>
#include <mutex>

namespace frameplan {

// A mutex that spins before it blocks. It is for locks that every recording thread takes, and holds for less time than
// a sleep and a wake-up cost.
class BriefMutex {
 public:
  void lock() {
    if (!spin()) mutex_.lock();
    isHeld_.store(true, std::memory_order_relaxed);
  }

  void unlock() {
    isHeld_.store(false, std::memory_order_relaxed);
    mutex_.unlock();
  }

 private:
  // About ten microseconds.
  static constexpr int kSpinCount = 20000;

  bool spin() {
    for (int attempt = 0; attempt < kSpinCount; ++attempt) {
      if (!isHeld_.load(std::memory_order_relaxed) && mutex_.try_lock()) return true;
    }
    return false;
  }

  std::mutex mutex_;
  // A hint that waiting threads can read without taking the cache line from the holder.
  std::atomic<bool> isHeld_ = false;
};

}  // namespace frameplan
