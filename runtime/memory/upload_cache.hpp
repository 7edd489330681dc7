// An array remembers its uploads, and a buffer keeps its device open. So a device takes its uploads back when the
// program lets go of it, or a long-lived input would keep every device that it has ever run on.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace sheen::detail {

class buffer;

class upload_cache {
 public:
  /// Its array owns it. It becomes null when the device takes the buffer back.
  using entry = std::atomic<std::shared_ptr<buffer>>;

  [[nodiscard]] std::shared_ptr<entry> add(std::shared_ptr<buffer> uploaded);

  /// Counts the `sheen::device` objects. Dropping the last empties every entry, and gives true.
  void add_handle() noexcept { ++handles_; }
  bool drop_handle() noexcept;

 private:
  std::atomic<std::size_t> handles_ = 0;
  std::mutex mutex_;
  std::vector<std::weak_ptr<entry>> entries_;
};

}  // namespace sheen::detail
