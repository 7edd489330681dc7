// The memory of a workgroup kernel: one for the group, or one for each thread.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include <sheen/detail/host/group_memory.hpp>
#include <sheen/detail/primitives.hpp>
#include <sheen/thread.hpp>

namespace sheen {

class subgroup;

/// Unset memory with up to three axes, for the threads of the group or subgroup in whose code it is declared. Like a
/// span, a copy refers to the same elements.
template <class T, int... Extents> class shared {
  static_assert(sizeof...(Extents) <= 3 && ((Extents > 0) && ...), "sheen: shared has up to 3 positive extents");
  static_assert(detail::plain_data<T> && !std::is_const_v<T>, "sheen: shared holds plain data that is not const");

 public:
  using value_type = T;
  static constexpr int rank = sizeof...(Extents);

  shared() {
    if constexpr (primitives::on_device) {
      data_ = primitives::shared_memory<T>(count);
    } else {
      data_ = static_cast<T*>(detail::allocate_group_memory(count * sizeof(T)));
    }
  }

  shared(const shared& other) noexcept : data_(other.data_) { ++detail::owners_of(data_); }
  shared& operator=(const shared&) = delete ("sheen: assign the elements, or swap pointers from data()");
  ~shared() { detail::release_group_memory(data_); }

  T& operator*() const
    requires(rank == 0)
  {
    return *data_;
  }
  T* operator->() const
    requires(rank == 0)
  {
    return data_;
  }
  T& operator[](int x) const
    requires(rank == 1)
  {
    return data_[primitives::subscript(x, count)];
  }
  T& operator[](int y, int x) const
    requires(rank == 2)
  {
    return data_[(primitives::subscript(y, Extents...[rank - 2]) * Extents...[rank - 1]) +
                 primitives::subscript(x, Extents...[rank - 1])];
  }
  T& operator[](int z, int y, int x) const
    requires(rank == 3)
  {
    const int row = (primitives::subscript(z, Extents...[rank - 3]) * Extents...[rank - 2]) +
                    primitives::subscript(y, Extents...[rank - 2]);
    return data_[(row * Extents...[rank - 1]) + primitives::subscript(x, Extents...[rank - 1])];
  }
  T& operator[](index<2> at) const
    requires(rank == 2)
  {
    return (*this)[at.y, at.x];
  }
  T& operator[](index<3> at) const
    requires(rank == 3)
  {
    return (*this)[at.z, at.y, at.x];
  }

  // All the elements, in row-major order.
  static constexpr int size() { return count; }
  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + count; }
  [[nodiscard]] std::span<T> span() const { return std::span<T>(data_, count); }

 private:
  static constexpr int count = (1 * ... * Extents);

  T* data_;
};

/// A variable that each thread has its own of, and keeps from one thread loop to the next: `sum[t]`. On a device it is
/// held in registers.
template <class T> class per_thread {
  struct slot {
    T value;
  };
  static_assert(detail::plain_data<slot> && !std::is_const_v<T>,
                "sheen: per_thread holds plain data that is not const");

 public:
  using value_type = T;

  /// Each thread's starts as `T{}`.
  per_thread() { start_as(slot{}); }
  explicit per_thread(const T& initial) { start_as(slot{initial}); }

  per_thread(per_thread&& other) noexcept : slots_(std::exchange(other.slots_, nullptr)), first_(other.first_) {}
  per_thread(const per_thread&) = delete ("sheen: pass a per_thread by reference, or copy it in a thread loop");
  per_thread& operator=(const per_thread&) = delete ("sheen: assign a per_thread in a thread loop");
  ~per_thread() { detail::release_group_memory(slots_); }

  template <int Rank> T& operator[](const thread<Rank>& t) { return of(t.index); }
  template <int Rank> const T& operator[](const thread<Rank>& t) const { return of(t.index); }

 private:
  friend subgroup;

  /// Unset, and only for some threads.
  per_thread(int first, int count) { allocate(first, count); }

  void allocate(int first, int count) {
    first_ = first;
    if constexpr (primitives::on_device) {
      slots_ = primitives::private_memory<slot>();
    } else {
      slots_ = static_cast<slot*>(detail::allocate_group_memory(static_cast<std::size_t>(count) * sizeof(slot)));
    }
  }

  void start_as(const slot& initial) {
    if constexpr (primitives::on_device) {
      allocate(0, 1);
      *slots_ = initial;
    } else {
      const int count = detail::running_group_size;
      allocate(0, count);
      for (int i = 0; i < count; ++i) ::new (slots_ + i) slot(initial);
    }
  }

  [[nodiscard]] T& of(int index) const {
    if constexpr (primitives::on_device)
      return slots_->value;
    else
      return slots_[index - first_].value;
  }

  slot* slots_;
  int first_;
};

}  // namespace sheen
