// The copies of an array's bytes, wherever they have been needed.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/backend.hpp"

namespace sheen::detail {

/// Shared storage is never written, so all its copies are current, unless the original `may_change`. No buffer belongs
/// to two storages. In each function, a null device stands for the host.
class storage {
 public:
  storage(std::size_t size, std::shared_ptr<buffer> original) : size_(size), original_(std::move(original)) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Whether its memory is another's, and so must not be written.
  [[nodiscard]] bool is_borrowed() const { return original_->is_borrowed(); }

  [[nodiscard]] bool may_change() {
    const std::scoped_lock lock(mutex_);
    return original_->may_change;
  }

  [[nodiscard]] bool is_made_by_device() const { return original_->device() != nullptr; }

  /// A copy that `device` can read. It is made and kept if there is none. The host's stays where it is.
  std::shared_ptr<buffer> obtain(backend* device);

  /// Such a copy for another storage to own, or null if this one has it already.
  std::shared_ptr<buffer> copy_unless_present(backend* device);

  /// A device that has a copy and has not failed, or null.
  std::shared_ptr<backend> holder();

  /// Drops all copies but the host's, which is about to be written.
  void keep_only(std::shared_ptr<buffer> on_host);

  /// The device whose kernel wrote it, if its buffers do not say. It is set before the storage is shared.
  std::shared_ptr<backend> maker;

 private:
  // The caller of these holds the lock.
  [[nodiscard]] std::shared_ptr<buffer> find(const backend* device) const;
  [[nodiscard]] std::shared_ptr<buffer> copy_for(backend* device) const;
  [[nodiscard]] std::shared_ptr<buffer> host_copy() const;
  [[nodiscard]] std::shared_ptr<buffer> upload(buffer& on_host, backend& device) const;
  std::shared_ptr<buffer> refreshed_download();

  std::size_t size_;
  std::mutex mutex_;
  std::shared_ptr<buffer> original_;
  std::shared_ptr<buffer> download_;  // If the host has needed the original, and cannot see it.
  std::vector<std::shared_ptr<upload_cache::entry>> uploads_;
};

}  // namespace sheen::detail
