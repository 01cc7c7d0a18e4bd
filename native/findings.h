#pragma once

#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace frameplan {

// Messages from the API's validation layer, which reports on whichever thread made the call.
class Findings {
 public:
  void add(std::string message) {
    const std::lock_guard lock(mutex_);
    // An error in a draw loop repeats indefinitely, and the first reports are the useful ones.
    if (messages_.size() < kMostKept) messages_.push_back(std::move(message));
  }

  std::vector<std::string> take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(messages_, {});
  }

 private:
  static constexpr size_t kMostKept = 100;

  std::mutex mutex_;
  std::vector<std::string> messages_;
};

}  // namespace frameplan
