// Asks the kernel whether some memory has been written, which takes a small part of the time of comparing it.
#pragma once

#include <cstddef>
#include <span>

namespace sheen::detail {

/// Watches the whole pages within some bytes. It watches none if they are few, or if the system cannot: that takes
/// Linux 6.7, and a sandbox that allows `userfaultfd`.
class write_watch {
 public:
  explicit write_watch(std::span<const std::byte> bytes);
  write_watch(const write_watch&) = delete;
  write_watch& operator=(const write_watch&) = delete;
  ~write_watch();

  [[nodiscard]] std::span<const std::byte> pages() const { return pages_; }

  /// Whether it has pages, and is sure that no thread or system call has written them since it was made.
  [[nodiscard]] bool is_unwritten() const;

 private:
  std::span<const std::byte> pages_;
};

}  // namespace sheen::detail
