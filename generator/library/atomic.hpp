// The mirror of std::atomic_ref, for numbers of 32 and 64 bits.
#pragma once

#include <sheen/generator/library/bit.hpp>
#include <sheen/generator/marks.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sheen::generator::library {

namespace detail {

using atomic_operation = generator::atomic_operation;

/// Gives what the target held before. Only `compare_exchange` looks at `expected`.
template <class T>[[= intrinsic::atomic]] T atomically(atomic_operation operation, std::memory_order order,
                                                       const T* target, T operand, T expected);

}  // namespace detail

template <class T>
  requires((std::is_arithmetic_v<T> || std::is_enum_v<T>) && (sizeof(T) == 4 || sizeof(T) == 8))
struct atomic_ref {
  using value_type = std::remove_cv_t<T>;
  using difference_type = value_type;
  using order = std::memory_order;
  using operation = detail::atomic_operation;
  static constexpr bool is_always_lock_free = true;
  static constexpr std::size_t required_alignment = sizeof(T);

  T* target;

  explicit atomic_ref(T& object) : target(&object) {}

  value_type apply(operation which, value_type x, order how) const {
    return detail::atomically<value_type>(which, how, target, x, x);
  }

  bool is_lock_free() const { return true; }
  value_type load(order how = order::seq_cst) const { return apply(operation::load, value_type{}, how); }
  operator value_type() const { return load(); }
  void store(value_type x, order how = order::seq_cst) const { apply(operation::store, x, how); }
  value_type operator=(value_type x) const {
    store(x);
    return x;
  }
  value_type exchange(value_type x, order how = order::seq_cst) const { return apply(operation::exchange, x, how); }

  bool compare_exchange_strong(value_type& expected, value_type desired, order how = order::seq_cst) const {
    using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const value_type found =
        detail::atomically<value_type>(operation::compare_exchange, how, target, desired, expected);
    if (library::bit_cast<bits>(found) == library::bit_cast<bits>(expected)) return true;
    expected = found;
    return false;
  }
  bool compare_exchange_strong(value_type& expected, value_type desired, order success, order failure) const {
    return compare_exchange_strong(expected, desired, failure == order::relaxed ? success : order::seq_cst);
  }
  template <class... Orders> bool compare_exchange_weak(value_type& expected, value_type desired, Orders... how) const {
    return compare_exchange_strong(expected, desired, how...);
  }

  value_type fetch_add(value_type x, order how = order::seq_cst) const { return apply(operation::add, x, how); }
  value_type fetch_sub(value_type x, order how = order::seq_cst) const { return apply(operation::subtract, x, how); }
  value_type fetch_and(value_type x, order how = order::seq_cst) const { return apply(operation::bit_and, x, how); }
  value_type fetch_or(value_type x, order how = order::seq_cst) const { return apply(operation::bit_or, x, how); }
  value_type fetch_xor(value_type x, order how = order::seq_cst) const { return apply(operation::bit_xor, x, how); }
  value_type fetch_min(value_type x, order how = order::seq_cst) const
    requires std::is_integral_v<T>
  {
    return apply(operation::min, x, how);
  }
  value_type fetch_max(value_type x, order how = order::seq_cst) const
    requires std::is_integral_v<T>
  {
    return apply(operation::max, x, how);
  }

  value_type operator++(int) const { return fetch_add(1); }
  value_type operator--(int) const { return fetch_sub(1); }
  value_type operator++() const { return fetch_add(1) + 1; }
  value_type operator--() const { return fetch_sub(1) - 1; }
  value_type operator+=(value_type x) const { return fetch_add(x) + x; }
  value_type operator-=(value_type x) const { return fetch_sub(x) - x; }
  value_type operator&=(value_type x) const { return fetch_and(x) & x; }
  value_type operator|=(value_type x) const { return fetch_or(x) | x; }
  value_type operator^=(value_type x) const { return fetch_xor(x) ^ x; }
};

}  // namespace sheen::generator::library
