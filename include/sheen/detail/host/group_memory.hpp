// The memory of `shared` and `per_thread` on the host.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include <sheen/detail/runtime/untyped_array.hpp>

namespace sheen::detail {

inline constexpr int group_size_limit = 1 << 14;

/// The size of the group that this thread is running. A kernel that is called directly gets room for any group.
inline thread_local int running_group_size = group_size_limit;

class running_group {
 public:
  explicit running_group(int size) : outer_(std::exchange(running_group_size, size)) {}
  running_group(const running_group&) = delete;
  running_group& operator=(const running_group&) = delete;
  ~running_group() { running_group_size = outer_; }

 private:
  int outer_;
};

/// Lies before the bytes. A group runs on one thread, so its owners are counted without atomics.
struct group_block {
  int owners;
  group_block *older, *newer;
};

/// A thread's blocks form a list, so that the CPU back end can free those of a kernel that a failed check has ended.
/// Weak, as in host_reports.hpp.
[[gnu::weak, gnu::visibility("default")]] group_block*& newest_watched_block() noexcept;

inline group_block*& newest_group_block() noexcept {
  thread_local group_block* unwatched = nullptr;
  return newest_watched_block != nullptr ? newest_watched_block() : unwatched;
}

inline group_block& block_before(void* bytes) {
  return *std::launder(reinterpret_cast<group_block*>(static_cast<std::byte*>(bytes) - host_alignment));
}

inline int& owners_of(void* bytes) { return block_before(bytes).owners; }

inline void* allocate_group_memory(std::size_t size) {
  void* memory = ::operator new(host_alignment + size, std::align_val_t{host_alignment});
  group_block*& newest = newest_group_block();
  group_block* const older = newest;
  newest = ::new (memory) group_block{.owners = 1, .older = older, .newer = nullptr};
  if (older != nullptr) older->newer = newest;
  return static_cast<std::byte*>(memory) + host_alignment;
}

inline void free_group_block(group_block* block) noexcept {
  if (block->older != nullptr) block->older->newer = block->newer;
  (block->newer != nullptr ? block->newer->older : newest_group_block()) = block->older;
  ::operator delete(block, std::align_val_t{host_alignment});
}

// Where this is inlined, GCC warns of a use after the last owner has gone.
[[gnu::noinline]] inline void release_group_memory(void* bytes) noexcept {
  if (bytes != nullptr && --owners_of(bytes) == 0) free_group_block(&block_before(bytes));
}

}  // namespace sheen::detail
