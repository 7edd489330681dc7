#include "runtime/memory/storage.hpp"

#include <cstring>

#include "runtime/diagnostics/verdict.hpp"

namespace sheen::detail {
namespace {

bool is_readable(const buffer& copy, const backend* device) {
  return device != nullptr ? device->can_read(copy) : copy.host_visible();
}

}  // namespace

std::shared_ptr<buffer> storage::obtain(backend* device) {
  const std::scoped_lock lock(mutex_);
  if (auto existing = find(device)) return existing;
  if (original_->may_change && device != nullptr) return copy_for(device);
  if (original_->may_change) return refreshed_download();

  std::shared_ptr<buffer> on_host = host_copy();
  if (is_readable(*on_host, device)) return download_ = std::move(on_host);
  std::shared_ptr<buffer> copy = upload(*on_host, *device);
  std::erase_if(uploads_, [](const auto& each) { return each->load() == nullptr; });
  uploads_.push_back(copy->device()->uploads.add(copy));
  return copy;
}

std::shared_ptr<buffer> storage::copy_unless_present(backend* device) {
  const std::scoped_lock lock(mutex_);
  return find(device) ? nullptr : copy_for(device);
}

std::shared_ptr<backend> storage::holder() {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<backend> first = maker ? maker : original_->device();
  if (first && !first->has_failed()) return first;
  for (const auto& each : uploads_) {
    const std::shared_ptr<buffer> copy = each->load();
    if (copy && !copy->device()->has_failed()) return copy->device();
  }
  return nullptr;
}

void storage::keep_only(std::shared_ptr<buffer> on_host) {
  const std::scoped_lock lock(mutex_);
  original_ = std::move(on_host);
  download_ = nullptr;
  uploads_.clear();
}

std::shared_ptr<buffer> storage::find(const backend* device) const {
  if (is_readable(*original_, device)) return original_;
  if (original_->may_change) return nullptr;
  if (download_ && is_readable(*download_, device)) return download_;
  // No span may point into an upload, which its device can take back.
  if (device == nullptr) return nullptr;
  for (const auto& each : uploads_) {
    if (auto copy = each->load(); copy && device->can_read(*copy)) return copy;
  }
  return nullptr;
}

std::shared_ptr<buffer> storage::host_copy() const {
  if (auto existing = find(nullptr)) return existing;
  std::shared_ptr<buffer> copy = original_->download(size_);
  copy->origin = original_->origin;
  return copy;
}

std::shared_ptr<buffer> storage::upload(buffer& on_host, backend& device) const {
  // The copy may outlive the device that the verdict is waiting for.
  if (original_->origin) original_->origin->await();
  std::shared_ptr<buffer> copy = device.upload(on_host, size_);
  copy->origin = original_->origin;
  return copy;
}

std::shared_ptr<buffer> storage::copy_for(backend* device) const {
  std::shared_ptr<buffer> on_host = host_copy();
  return is_readable(*on_host, device) ? on_host : upload(*on_host, *device);
}

// In place, since spans point into it, and only after a change, since other threads may be reading them.
std::shared_ptr<buffer> storage::refreshed_download() {
  std::shared_ptr<buffer> latest = host_copy();
  if (!download_) {
    download_ = std::move(latest);
  } else if (std::memcmp(download_->read(), latest->read(), size_) != 0) {
    std::memcpy(download_->write(), latest->read(), size_);
  }
  return download_;
}

}  // namespace sheen::detail
