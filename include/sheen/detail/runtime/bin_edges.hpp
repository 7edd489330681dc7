// The edges of a histogram's equal bins, worked out exactly for the type of its elements.
#pragma once

#include <memory>

#include <sheen/algorithms/kernels/orders.hpp>
#include <sheen/detail/runtime/untyped_array.hpp>

namespace sheen::algorithm_kernels {

/// The bin of `x` is about `(x - origin) * scale + offset`. No term is negative.
template <class Number> struct bin_estimate {
  using real = std::conditional_t<std::is_floating_point_v<Number>, Number, float>;

  bits_for<Number> first, last;  ///< The `ordered_bits` of the least and the greatest number that is counted.
  Number origin;                 ///< That least number.
  real scale, offset;
};

}  // namespace sheen::algorithm_kernels

namespace sheen::detail {

template <class Number> struct bin_table {
  /// The `ordered_bits` of the least number of each bin that starts by the last number, and then `last + 1`.
  untyped_array edges;
  algorithm_kernels::bin_estimate<Number> estimate;
};

/// Copies share their tables, so each is made and uploaded once.
class bin_edges {
 public:
  /// A `long double` holds any limit exactly. Throws `error` unless they are finite, with the lower one first.
  bin_edges(int bins, long double low, long double high);

  /// For `float`, `double` and the integers of 32 and 64 bits.
  template <class Number> [[nodiscard]] const bin_table<Number>& table() const;

 private:
  struct state;
  std::shared_ptr<state> state_;
};

}  // namespace sheen::detail
