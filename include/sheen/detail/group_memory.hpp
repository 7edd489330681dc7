// The memory of `shared` and `per_thread` on the host.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include <sheen/detail/untyped_array.hpp>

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

/// A group runs on one thread, so its owners are counted without atomics. The count lies before the bytes.
inline int& owners_of(void* bytes) {
  return *std::launder(reinterpret_cast<int*>(static_cast<std::byte*>(bytes) - host_alignment));
}

inline void* allocate_group_memory(std::size_t size) {
  void* block = ::operator new(host_alignment + size, std::align_val_t{host_alignment});
  ::new (block) int(1);
  return static_cast<std::byte*>(block) + host_alignment;
}

// Where this is inlined, GCC warns of a use after the last owner has gone.
[[gnu::noinline]] inline void release_group_memory(void* bytes) noexcept {
  if (bytes != nullptr && --owners_of(bytes) == 0)
    ::operator delete(&owners_of(bytes), std::align_val_t{host_alignment});
}

}  // namespace sheen::detail
