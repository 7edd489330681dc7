#include <sheen/detail/untyped_array.hpp>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/backend.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/planes.hpp"
#include "runtime/shape.hpp"
#include "runtime/verdict.hpp"

namespace sheen::detail {

/// The copies of some bytes, wherever they have been needed. Shared storage is never written, so all of them are
/// current, and none is dropped while a span may point into it. No buffer belongs to two storages.
class storage {
 public:
  storage(std::size_t size, std::shared_ptr<buffer> first) : size_(size), copies_{std::move(first)} {}

  [[nodiscard]] std::size_t size() const { return size_; }

  /// A copy that `device` can read, or the host if that is null. It is made and kept if there is none.
  std::shared_ptr<buffer> obtain(backend* device) {
    const std::scoped_lock lock(mutex_);
    if (auto existing = find_locked(device)) return existing;
    return copies_.emplace_back(copy_locked(device));
  }

  /// Such a copy for another storage to own, or null if this one has it already.
  std::shared_ptr<buffer> copy_unless_present(backend* device) {
    const std::scoped_lock lock(mutex_);
    return find_locked(device) ? nullptr : copy_locked(device);
  }

  std::shared_ptr<backend> holder() {
    const std::scoped_lock lock(mutex_);
    for (const auto& copy : copies_) {
      if (auto device = copy->device()) return device;
    }
    return nullptr;
  }

  void keep_only(const std::shared_ptr<buffer>& copy) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(copies_, [&](const auto& other) { return other != copy; });
  }

 private:
  std::shared_ptr<buffer> find_locked(const backend* device) const {
    const auto found = std::ranges::find_if(
        copies_, [&](const auto& copy) { return device != nullptr ? device->can_read(*copy) : copy->host_visible(); });
    return found == copies_.end() ? nullptr : *found;
  }

  std::shared_ptr<buffer> copy_locked(backend* device) const {
    std::shared_ptr<buffer> copy = find_locked(nullptr);
    const std::shared_ptr<verdict>& origin = copies_.front()->origin;
    if (!copy) {
      copy = copies_.front()->download(size_);
      copy->origin = origin;
    }
    if (device == nullptr || device->can_read(*copy)) return copy;
    // The copy may outlive the device that the verdict is waiting for.
    if (origin) origin->await();
    copy = device->upload(*copy, size_);
    copy->origin = origin;
    return copy;
  }

  std::size_t size_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<buffer>> copies_;
};

untyped_array::untyped_array() noexcept = default;

untyped_array::untyped_array(const shape& extents, std::size_t element_size)
    : untyped_array(extents, element_size,
                    extents.count() == 0 ? nullptr : allocate_for_host(extents.count() * element_size)) {}

untyped_array::untyped_array(const shape& extents, std::size_t element_size, std::shared_ptr<buffer> contents,
                             std::size_t plane_unit)
    : extents_(extents),
      element_size_(element_size),
      plane_unit_(plane_unit),
      storage_(contents ? std::make_shared<storage>(stored_size(extents.count(), element_size, plane_unit),
                                                    std::move(contents))
                        : nullptr) {}

untyped_array::untyped_array(const untyped_array& other) noexcept = default;
untyped_array& untyped_array::operator=(const untyped_array& other) noexcept = default;
untyped_array::~untyped_array() = default;

untyped_array::untyped_array(untyped_array&& other) noexcept { *this = std::move(other); }

untyped_array& untyped_array::operator=(untyped_array&& other) noexcept {
  extents_ = std::exchange(other.extents_, shape{.rank = other.extents_.rank});
  element_size_ = other.element_size_;
  plane_unit_ = other.plane_unit_;
  storage_ = std::exchange(other.storage_, nullptr);
  return *this;
}

std::size_t untyped_array::count() const { return storage_ ? extents_.count() : 0; }

bool untyped_array::is_unique() const { return storage_.use_count() == 1; }

const void* untyped_array::read() const {
  if (!storage_) return nullptr;
  const std::shared_ptr<buffer> copy = storage_->obtain(nullptr);
  raise_violation(*copy);
  return copy->read();
}

void* untyped_array::write() {
  if (!storage_) return nullptr;
  if (storage_.use_count() > 1 || storage_->obtain(nullptr)->is_borrowed()) {
    untyped_array own(extents_, element_size_);
    std::memcpy(own.storage_->obtain(nullptr)->write(), read(), storage_->size());
    *this = std::move(own);
  }
  // Copying the pointer synchronises with the threads that dropped theirs, which reading its count does not.
  const std::shared_ptr<storage> alone = storage_;
  const std::shared_ptr<buffer> copy = alone->obtain(nullptr);
  raise_violation(*copy);
  alone->keep_only(copy);
  return copy->write();
}

std::shared_ptr<buffer> untyped_array::buffer_on(backend& device) const {
  return storage_ ? storage_->obtain(&device) : device.allocate(0);
}

std::shared_ptr<backend> untyped_array::holder() const { return storage_ ? storage_->holder() : nullptr; }

untyped_array untyped_array::reshaped(const shape& extents) && {
  untyped_array result = std::move(*this);
  result.extents_ = extents;
  return result;
}

std::shared_ptr<buffer> untyped_array::give_up(backend& device) && {
  const bool is_shared = storage_.use_count() > 1;
  // As in `write`, the copy of the pointer is what synchronises.
  const std::shared_ptr<storage> held = storage_;
  storage_.reset();
  std::shared_ptr<buffer> contents = held->obtain(&device);
  if (!is_shared && device.can_write(*contents)) return contents;
  std::shared_ptr<buffer> copy = device.duplicate(*contents, held->size());
  copy->origin = contents->origin;
  return copy;
}

untyped_array untyped_array::uploaded(backend& device) const {
  // One that may have to run in tiles is uploaded when it is needed.
  const bool is_small = storage_ && storage_->size() <= std::min(device.largest_array(), device.memory_budget() / 4);
  auto copy = is_small ? storage_->copy_unless_present(&device) : nullptr;
  return copy ? untyped_array(extents_, element_size_, std::move(copy), plane_unit_) : *this;
}

untyped_array untyped_array::downloaded() const {
  auto copy = storage_ ? storage_->copy_unless_present(nullptr) : nullptr;
  return copy ? untyped_array(extents_, element_size_, std::move(copy), plane_unit_) : *this;
}

shape matching_shape(const shape& extents, std::size_t count) {
  if (extents.count() != count) {
    throw error("sheen: a range of " + std::to_string(count) + " elements cannot fill an array of " +
                to_string(extents));
  }
  return extents;
}

const void* only_element(const untyped_array& scalar) {
  if (scalar.count() == 0) throw error("sheen: this array of rank 0 has no value, because it was moved from");
  return scalar.read();
}

}  // namespace sheen::detail
