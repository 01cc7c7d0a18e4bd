#include "binding/handles.h"

#include <array>
#include <deque>
#include <mutex>
#include <vector>

#include "binding/objects.h"
#include "brief-mutex.h"

namespace frameplan::handles {
namespace {

// 31 bits in all, so that a handle stays a small integer in V8.
constexpr uint32_t kIndexBits = 18;
constexpr uint32_t kIndexMask = (1U << kIndexBits) - 1;
constexpr uint32_t kLastGeneration = (1U << (31 - kIndexBits)) - 1;
// The free list's minimum length, so that a stale handle matches a new object only after millions of creations.
constexpr size_t kMinFreeSlots = 1024;

// Every recording thread looks handles up, so neighbouring slots are behind different locks.
constexpr uint32_t kShards = 64;
constexpr size_t kCacheLine = 64;

struct Slot {
  uint32_t generation = 1;
  std::shared_ptr<Object> object;
};

struct alignas(kCacheLine) Shard {
  BriefMutex mutex;
  std::vector<Slot> slots;
};

// A slot is read under either the table's mutex or its shard's, and written under both, taken in that order.
struct Table {
  std::array<Shard, kShards> shards;
  BriefMutex mutex;
  uint32_t size = 0;
  std::deque<uint32_t> free;

  Shard& shardOf(uint32_t index) { return shards.at(index % kShards); }
  Slot& at(uint32_t index) { return shardOf(index).slots[index / kShards]; }

  Slot* live(uint32_t handle) {
    const uint32_t index = handle & kIndexMask;
    if (index / kShards >= shardOf(index).slots.size()) return nullptr;
    Slot& slot = at(index);
    return slot.object && slot.generation == handle >> kIndexBits ? &slot : nullptr;
  }

  void grow() {
    const std::lock_guard lock(shardOf(size).mutex);
    shardOf(size).slots.emplace_back();
    free.push_front(size++);
  }

  uint32_t fill(uint32_t index, std::shared_ptr<Object> object) {
    const std::lock_guard lock(shardOf(index).mutex);
    at(index).object = std::move(object);
    return at(index).generation << kIndexBits | index;
  }

  std::shared_ptr<Object> release(uint32_t index) {
    free.push_back(index);
    const std::lock_guard lock(shardOf(index).mutex);
    Slot& slot = at(index);
    slot.generation = slot.generation % kLastGeneration + 1;
    slot.object->destroyed = true;
    return std::move(slot.object);
  }
};

// Never destroyed: other threads may still call in while the process exits.
Table& table() {
  static auto* const instance = new Table;
  return *instance;
}

}  // namespace

uint32_t insert(std::shared_ptr<Object> object) {
  Table& shared = table();
  const std::lock_guard lock(shared.mutex);
  // A handle on a destroyed device would never be erased, and would keep the device's memory allocated.
  if (object->device) object->device->checkAlive();
  if (shared.free.size() < kMinFreeSlots && shared.size <= kIndexMask) shared.grow();
  if (shared.free.empty())
    throw Error(ErrorCode::kOutOfMemory, "all " + std::to_string(kIndexMask) + " handles are in use");
  const uint32_t index = shared.free.front();
  shared.free.pop_front();
  return shared.fill(index, std::move(object));
}

std::shared_ptr<Object> find(uint32_t handle) {
  const std::lock_guard lock(table().shardOf(handle & kIndexMask).mutex);
  const Slot* slot = table().live(handle);
  return slot != nullptr ? slot->object : nullptr;
}

void erase(uint32_t handle) {
  std::shared_ptr<Object> freedAfterUnlock;
  const std::lock_guard lock(table().mutex);
  if (table().live(handle) != nullptr) freedAfterUnlock = table().release(handle & kIndexMask);
}

void eraseIf(const std::function<bool(const Object&)>& matches) {
  std::vector<std::shared_ptr<Object>> freedAfterUnlock;
  const std::lock_guard lock(table().mutex);
  for (uint32_t index = 0; index < table().size; ++index) {
    const auto& object = table().at(index).object;
    if (object && matches(*object)) freedAfterUnlock.push_back(table().release(index));
  }
}

std::vector<std::shared_ptr<Object>> all() {
  const std::lock_guard lock(table().mutex);
  std::vector<std::shared_ptr<Object>> objects;
  for (uint32_t index = 0; index < table().size; ++index) {
    if (const auto& object = table().at(index).object) objects.push_back(object);
  }
  return objects;
}

}  // namespace frameplan::handles
