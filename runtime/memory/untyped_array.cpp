#include <sheen/detail/runtime/untyped_array.hpp>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>

#include <sheen/detail/host/host_reports.hpp>
#include <sheen/error.hpp>

#include "runtime/backend.hpp"
#include "runtime/diagnostics/verdict.hpp"
#include "runtime/memory/host_memory.hpp"
#include "runtime/memory/planes.hpp"
#include "runtime/memory/shape.hpp"
#include "runtime/memory/storage.hpp"

namespace sheen::detail {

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

untyped_array untyped_array::viewing(const void* elements, const shape& extents, std::size_t element_size) noexcept {
  untyped_array made;
  made.extents_ = extents;
  made.element_size_ = element_size;
  made.elements_.store(elements, std::memory_order_relaxed);
  return made;
}

untyped_array::untyped_array(const untyped_array& other) noexcept
    : extents_(other.extents_),
      element_size_(other.element_size_),
      plane_unit_(other.plane_unit_),
      storage_(other.storage_),
      elements_(other.elements_.load(std::memory_order_acquire)) {}

untyped_array& untyped_array::operator=(const untyped_array& other) noexcept {
  if (this != &other) *this = untyped_array(other);
  return *this;
}

untyped_array::~untyped_array() = default;

untyped_array::untyped_array(untyped_array&& other) noexcept { *this = std::move(other); }

untyped_array& untyped_array::operator=(untyped_array&& other) noexcept {
  extents_ = std::exchange(other.extents_, shape{.rank = other.extents_.rank});
  element_size_ = other.element_size_;
  plane_unit_ = other.plane_unit_;
  storage_ = std::exchange(other.storage_, nullptr);
  const void* const known = other.elements_.load(std::memory_order_relaxed);
  other.elements_.store(nullptr, std::memory_order_relaxed);
  elements_.store(known, std::memory_order_relaxed);
  return *this;
}

std::size_t untyped_array::count() const {
  return storage_ || elements_.load(std::memory_order_relaxed) != nullptr ? extents_.count() : 0;
}

bool untyped_array::is_unique() const { return storage_.use_count() == 1; }

const void* untyped_array::read() const {
  if (!storage_) return elements_.load(std::memory_order_relaxed);
  const std::shared_ptr<buffer> copy = storage_->obtain(nullptr);
  raise_violation(*copy);
  const std::byte* const bytes = copy->read();
  if (!storage_->may_change()) elements_.store(bytes, std::memory_order_release);
  return bytes;
}

void* untyped_array::write() {
  if (!storage_) return nullptr;
  if (storage_.use_count() > 1 || storage_->is_borrowed()) {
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

void* untyped_array::write_zeros() { return storage_ ? std::memset(write(), 0, storage_->size()) : nullptr; }

bool untyped_array::is_mapped() const { return storage_ && storage_->is_made_by_device(); }

std::shared_ptr<buffer> untyped_array::buffer_on(backend& device) const {
  return storage_ ? storage_->obtain(&device) : device.allocate(0);
}

std::shared_ptr<backend> untyped_array::holder() const { return storage_ ? storage_->holder() : nullptr; }

void untyped_array::set_maker(std::shared_ptr<backend> device) {
  if (storage_) storage_->maker = std::move(device);
}

untyped_array untyped_array::reshaped(const shape& extents) && {
  return std::move(*this).reshaped(extents, element_size_);
}

untyped_array untyped_array::reshaped(const shape& extents, std::size_t element_size) && {
  untyped_array result = std::move(*this);
  result.extents_ = extents;
  result.element_size_ = element_size;
  return result;
}

std::shared_ptr<buffer> untyped_array::give_up(backend& device) && {
  const bool is_shared = storage_.use_count() > 1;
  // As in `write`, the copy of the pointer is what synchronises.
  const std::shared_ptr<storage> held = storage_;
  storage_.reset();
  elements_.store(nullptr, std::memory_order_relaxed);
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

void fail_subscript(const shape& extents, int axis, long long position) {
  if (is_watched()) abandon_kernel(kernel_abi::check_kind::bounds, "", 0, "");
  throw std::out_of_range("sheen: the subscript " + std::to_string(position) + " is outside axis " +
                          std::to_string(axis) + " of an array of " + to_string(extents));
}

const void* only_element(const untyped_array& scalar) {
  if (scalar.count() == 0) throw error("sheen: this array of rank 0 has no value, because it was moved from");
  return scalar.read();
}

}  // namespace sheen::detail
