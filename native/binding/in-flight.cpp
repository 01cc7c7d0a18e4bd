#include "binding/objects.h"

namespace frameplan {
namespace {

using Phase = ListObject::Phase;

void checkExecutable(QueueType queue, const ListObject& list) {
  const auto refuse = [&](ErrorCode code, const std::string& problem) {
    throw Error(code, "list \"" + list.name + "\" " + problem);
  };
  if (list.phase == Phase::kOpen) refuse(ErrorCode::kListNotClosed, "is still open");
  if (list.phase != Phase::kClosed) refuse(ErrorCode::kStaleHandle, "was already executed, or was abandoned");
  if (list.allocator->queue != queue) refuse(ErrorCode::kBadArgument, "is not for the " + nameOf(queue) + " queue");
  for (const auto& [handle, object] : list.referenced) {
    if (object->destroyed) refuse(ErrorCode::kStaleHandle, "refers to \"" + object->name + "\", which is destroyed");
  }
}

}  // namespace

bool InFlight::isStillInFlight(const ListObject& list) {
  if (list.phase == Phase::kInFlight) collectLocked();
  return list.phase == Phase::kInFlight;
}

void InFlight::checkTimestampsAreFree(const std::vector<std::shared_ptr<ListObject>>& lists) {
  std::bitset<limits::kTimestamps> written;
  for (const auto& list : lists) {
    for (const uint32_t index : list->timestamps) {
      require(!written.test(index), "two lists write the same timestamp");
      written.set(index);
      if (const auto writer = timestampWriters_.at(index).lock(); writer && isStillInFlight(*writer)) {
        throw Error(ErrorCode::kResourceInFlight,
                    "timestamp " + std::to_string(index) + " is still used by list \"" + writer->name + "\"");
      }
    }
  }
}

void InFlight::admit(QueueType queue, const std::vector<std::shared_ptr<ListObject>>& lists,
                     const std::vector<Signal>& waits) {
  const std::lock_guard lock(mutex_);
  for (auto list = lists.begin(); list != lists.end(); ++list) {
    checkExecutable(queue, **list);
    require(std::find(lists.begin(), list, *list) == list, "a list can be executed only once");
  }
  checkTimestampsAreFree(lists);
  for (const auto& list : lists) {
    list->phase = Phase::kInFlight;
    for (const uint32_t index : list->timestamps) timestampWriters_.at(index) = list;
  }
  queues_.at(static_cast<size_t>(queue)).push_back({lists, waits, {}});
}

void InFlight::noteSignal(QueueType queue, const Signal& signal) {
  const std::lock_guard lock(mutex_);
  auto& pending = queues_.at(static_cast<size_t>(queue));
  // The entry keeps the fence alive until the queue has signalled it.
  if (pending.empty() || pending.back().end.fence) pending.emplace_back();
  for (auto work = pending.rbegin(); work != pending.rend() && !work->end.fence; ++work) work->end = signal;
}

void InFlight::close(ListObject& list) {
  const std::lock_guard lock(mutex_);
  if (list.phase == Phase::kOpen) list.phase = Phase::kClosed;
}

std::unique_lock<std::mutex> InFlight::claimTable(uint32_t table, const std::shared_ptr<ListObject>& list) {
  std::unique_lock claim(tableMutexes_.at(table));
  const std::lock_guard lock(mutex_);
  if (const auto user = tableUsers_.at(table).lock()) {
    if (isStillInFlight(*user) || user == list) {
      throw Error(ErrorCode::kDescriptorInFlight,
                  "table " + std::to_string(table) + " is still used by list \"" + user->name + "\"");
    }
    // The previous user was never executed, as in a failed frame. Its descriptors are about to be overwritten.
    if (user->phase != Phase::kFinished) user->phase = Phase::kAbandoned;
  }
  tableUsers_.at(table) = list;
  return claim;
}

void InFlight::withdraw(const std::vector<std::shared_ptr<ListObject>>& lists) {
  const std::lock_guard lock(mutex_);
  for (const auto& list : lists) {
    if (isStillInFlight(*list)) {
      throw Error(ErrorCode::kAllocatorInFlight,
                  "the GPU may still run list \"" + list->name + "\" of \"" + list->allocator->name + "\"");
    }
  }
  for (const auto& list : lists) list->phase = Phase::kAbandoned;
}

void InFlight::collect() {
  const std::lock_guard lock(mutex_);
  collectLocked();
}

void InFlight::collectLocked() {
  for (auto& pending : queues_) {
    while (!pending.empty()) {
      const Signal& end = pending.front().end;
      if (!end.fence || end.fence->native->completedValue() < end.value) break;
      for (const auto& list : pending.front().lists) {
        list->phase = Phase::kFinished;
        list->referenced.clear();
      }
      pending.pop_front();
    }
  }
}

void InFlight::clear() {
  const std::lock_guard lock(mutex_);
  for (auto& pending : queues_) pending.clear();
}

}  // namespace frameplan
