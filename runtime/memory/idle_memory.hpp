// All the pools of a process may draw on the host's memory, so an allocation that fails asks each of them for room.
#pragma once

#include <functional>

namespace sheen::detail {

/// While one lives, `free_all_idle_memory` calls its function, which must not throw.
class idle_memory {
 public:
  explicit idle_memory(std::function<void()> free);
  idle_memory(const idle_memory&) = delete;
  idle_memory& operator=(const idle_memory&) = delete;
  ~idle_memory();

 private:
  friend void free_all_idle_memory();

  std::function<void()> free_;
};

void free_all_idle_memory();

}  // namespace sheen::detail
