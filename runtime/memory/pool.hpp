#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <list>
#include <mutex>

#include "runtime/memory/idle_memory.hpp"

namespace sheen::detail {

/// Rounds a size up by at most a sixteenth, so that arrays of nearly the same size can reuse each other's memory.
inline std::size_t pooled_capacity(std::size_t size) {
  constexpr std::size_t smallest = 256;
  const std::size_t granule = std::max(smallest, std::bit_floor(size) / 16);
  return std::max(smallest, (size + granule - 1) / granule * granule);
}

/// Keeps a bounded number of idle blocks of memory for reuse. A block has `capacity()`, and `busy()` for as long as
/// a device still works on it. Blocks travel in lists of one, so that giving one back cannot fail.
template <class Block> class pool {
 public:
  using lease = std::list<Block>;

  explicit pool(std::size_t idle_byte_limit) : idle_byte_limit_(idle_byte_limit) {}

  /// The tightest idle block that is `usable` and at most twice too large, the most recently used of equals, or
  /// nothing.
  template <class Predicate> lease take(std::size_t capacity, Predicate usable) {
    const std::scoped_lock lock(mutex_);
    auto best = idle_.end();
    for (auto block = idle_.begin(); block != idle_.end(); ++block) {
      const bool fits = block->capacity() >= capacity && block->capacity() / 2 <= capacity;
      const bool tighter = best == idle_.end() || block->capacity() < best->capacity();
      if (fits && tighter && usable(*block)) best = block;
    }
    lease taken;
    if (best != idle_.end()) {
      idle_bytes_ -= best->capacity();
      taken.splice(taken.begin(), idle_, best);
    }
    return taken;
  }

  lease take(std::size_t capacity) {
    return take(capacity, [](const Block& block) { return !block.busy(); });
  }

  void give_back(lease& block) noexcept {
    const std::scoped_lock lock(mutex_);
    idle_bytes_ += block.front().capacity();
    idle_.splice(idle_.begin(), block);
    shrink(idle_block_limit, idle_byte_limit_);
  }

  /// Frees every block that is not busy.
  void clear() noexcept {
    const std::scoped_lock lock(mutex_);
    shrink(0, 0);
  }

 private:
  static constexpr std::size_t idle_block_limit = 32;

  void shrink(std::size_t blocks, std::size_t bytes) noexcept {
    for (auto block = idle_.end(); block != idle_.begin() && (idle_.size() > blocks || idle_bytes_ > bytes);) {
      if ((--block)->busy()) continue;
      idle_bytes_ -= block->capacity();
      block = idle_.erase(block);
    }
  }

  std::mutex mutex_;
  std::list<Block> idle_;  // Most recently used first.
  std::size_t idle_bytes_ = 0;
  std::size_t idle_byte_limit_;
  idle_memory listing_{[this] { clear(); }};  // Last, so that it ends first.
};

}  // namespace sheen::detail
