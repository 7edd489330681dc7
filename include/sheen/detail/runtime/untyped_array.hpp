#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <type_traits>

#include <sheen/detail/runtime/shape.hpp>

namespace sheen::detail {

class backend;
class buffer;
class storage;

/// Every buffer that the host can see starts at a multiple of this.
inline constexpr std::size_t host_alignment = 64;

/// Whether a value can travel as its bytes. Weaker than being trivially copyable, which `std::pair` is not.
template <class T>
concept plain_data = std::is_object_v<T> && std::is_trivially_copy_constructible_v<T> &&
                     std::is_trivially_destructible_v<T> && alignof(T) <= host_alignment;

/// All of `array` that does not depend on the element type. An array with no elements has no storage.
class untyped_array {
 public:
  untyped_array() noexcept;

  /// Allocates host memory, and leaves its bytes unset.
  untyped_array(const shape& extents, std::size_t element_size);
  untyped_array(const shape& extents, std::size_t element_size, std::shared_ptr<buffer> contents,
                std::size_t plane_unit = 0);

  /// Refers to elements that it does not own, for the host's build of device code. It can only be read.
  static untyped_array viewing(const void* elements, const shape& extents, std::size_t element_size) noexcept;

  // Out of line, like the rest, to keep the code for reference counts out of users' files.
  untyped_array(const untyped_array& other) noexcept;
  untyped_array(untyped_array&& other) noexcept;
  untyped_array& operator=(const untyped_array& other) noexcept;
  untyped_array& operator=(untyped_array&& other) noexcept;
  ~untyped_array();

  [[nodiscard]] const shape& extents() const { return extents_; }
  [[nodiscard]] std::size_t element_size() const { return element_size_; }
  [[nodiscard]] std::size_t count() const;

  /// The size of its scalars, if it is laid out field by field. No array that a user sees is.
  [[nodiscard]] std::size_t plane_unit() const { return plane_unit_; }

  /// Whether it has storage that nothing else shares.
  [[nodiscard]] bool is_unique() const;

  /// Whether it is a copy of the other, and neither has changed since.
  [[nodiscard]] bool is_same_as(const untyped_array& other) const {
    return storage_ == other.storage_ && extents_ == other.extents_;
  }

  /// Waits for the bytes, and downloads them if need be.
  [[nodiscard]] const void* read() const;

  /// The same, but quick after the first call.
  [[nodiscard]] const void* elements() const {
    const void* const known = elements_.load(std::memory_order_acquire);
    return known != nullptr ? known : read();
  }

  /// The same, for bytes that nothing else shares.
  [[nodiscard]] void* write();

  /// Out of line, or the compiler would drop the zeros as dead stores before a constructor.
  [[nodiscard]] void* write_zeros();

  /// Whether the bytes that the host sees are in a Vulkan device's memory.
  [[nodiscard]] bool is_mapped() const;

  /// A buffer that the device's kernels can read. The array remembers it.
  [[nodiscard]] std::shared_ptr<buffer> buffer_on(backend& device) const;

  /// The device that made it, or else a Vulkan device that has a copy, or null.
  [[nodiscard]] std::shared_ptr<backend> holder() const;
  void set_maker(std::shared_ptr<backend> device);

  /// The same elements with other extents, which count as many.
  [[nodiscard]] untyped_array reshaped(const shape& extents) &&;

  /// The same bytes as elements of another size.
  [[nodiscard]] untyped_array reshaped(const shape& extents, std::size_t element_size) &&;

  /// Such a buffer for a kernel to change: this array's own if nothing shares it, or else a copy.
  [[nodiscard]] std::shared_ptr<buffer> give_up(backend& device) &&;

  /// An equal array that is on the device, or on its way to the host. This one gains no copy, which is what keeps the
  /// memory of a stream flat when the user holds on to its items.
  [[nodiscard]] untyped_array uploaded(backend& device) const;
  [[nodiscard]] untyped_array downloaded() const;

 private:
  shape extents_;
  std::size_t element_size_ = 0;
  std::size_t plane_unit_ = 0;
  std::shared_ptr<storage> storage_;
  mutable std::atomic<const void*> elements_ = nullptr;  ///< What `read` has given, while that holds.
};

/// Throws `error` unless a range of `count` elements fills `extents` exactly.
shape matching_shape(const shape& extents, std::size_t count);

/// Throws `std::out_of_range`, or fails a check of the kernel that the host is running.
[[noreturn]] void fail_subscript(const shape& extents, int axis, long long position);

/// The one element of an array of rank 0. Throws `error` if the array was moved from.
const void* only_element(const untyped_array& scalar);

}  // namespace sheen::detail
