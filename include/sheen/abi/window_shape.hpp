// A window, and what it finds beyond the edge of an array.
#pragma once

#include <cstdint>

namespace sheen::kernel_abi {

enum class border : std::uint8_t {
  clamp,   ///< -1 reads 0.
  wrap,    ///< -1 reads the last element.
  mirror,  ///< -1 reads 1: the edge is not repeated.
  zero,    ///< -1 reads an element whose bytes are all zero.
};

struct window_shape {
  int rank;
  int radius[3];  ///< Slowest axis first.
  border edge;
};

/// How many rows of an array a window spans.
constexpr int rows_of(const window_shape& shape) {
  int rows = 1;
  for (int axis = 0; axis < shape.rank - 1; ++axis) rows *= (2 * shape.radius[axis]) + 1;
  return rows;
}

/// How far it reaches along a row.
constexpr int row_radius_of(const window_shape& shape) { return shape.rank > 0 ? shape.radius[shape.rank - 1] : 0; }

/// The coordinate that is read for `at`, which may be many extents away. `edge` is not `zero`.
///
/// Every back end takes its borders from here: `with` computes on 32-bit integers, or emits the code that does.
template <class Arithmetic, class Number>
constexpr Number apply_border(Arithmetic& with, Number at, Number extent, border edge) {
  const Number last = with.plus(extent, -1);
  if (edge == border::clamp) return with.signed_min(with.signed_max(at, with.number(0)), last);
  if (edge == border::wrap) {
    const Number is_before = with.is_negative(at);
    const Number phase = with.remainder(with.select(is_before, with.subtract(with.number(-1), at), at), extent);
    return with.select(is_before, with.subtract(last, phase), phase);
  }
  const Number period = with.add(with.signed_max(last, with.number(1)), last);
  const Number phase = with.remainder(with.abs(at), period);
  return with.select(with.below(phase, extent), phase, with.subtract(period, phase));
}

}  // namespace sheen::kernel_abi
