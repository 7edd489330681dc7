// The transpose, and products with a matrix.
#pragma once

#include <sheen/algorithms/kernels/matrices.hpp>
#include <sheen/algorithms/steps.hpp>
#include <sheen/generator/support/function_objects.hpp>

namespace sheen::detail {

struct transposition {
  static constexpr const char* name = "transpose";
  static constexpr int operands = 1;

  static consteval checked_algorithm check(const item_types& inputs) {
    if (inputs[0].rank != 2) refuse({"transpose needs an array of rank 2, not ", inputs[0].rank});
    return {inputs[0].element, 2};
  }

  template <class T, class Input> untyped_array run(const passes& device, const Input& in) const {
    const int rows = in.extents.extents[0], columns = in.extents.extents[1];
    if (device.is_native()) {
      return launch_pass<^^kernels::transpose_pieces<T, typename Input::fused>>(
          device, {shape_of(columns, rows)},
          kernels::parts(rows, kernels::piece_rows) * kernels::parts(columns, kernels::piece_columns), in);
    }
    constexpr int side = kernels::transpose_side<T>;
    return launch_pass<^^kernels::transpose_tiles<T, typename Input::fused>>(
        device, {shape_of(columns, rows)}, kernels::parts(rows, side) * kernels::parts(columns, side), in);
  }
};

struct matrix_vector_product {
  static constexpr const char* name = "matvec";
  static constexpr int operands = 2;

  static consteval checked_algorithm check(const item_types& inputs) {
    const bool vector_is_first = inputs[0].rank == 1;
    const item_facts &matrix = inputs[vector_is_first ? 1 : 0], &vector = inputs[vector_is_first ? 0 : 1];
    if (matrix.rank != 2 || vector.rank != 1)
      refuse({"matvec needs a matrix and a vector, not arrays of ranks ", inputs[0].rank, " and ", inputs[1].rank});
    return {result_of_call(name, ^^std::multiplies<>,
                           {
                               matrix.element, vector.element}),
            1, vector_is_first ? 0b01U : 0b10U};
  }

  template <class Sum, class Matrix, class Vector>
  untyped_array run(const passes& device, const Matrix& matrix, const Vector& vector) const {
    if constexpr (Matrix::rank == 1) {
      return run<Sum>(device, vector, matrix);
    } else {
      const int rows = matrix.extents.extents[0], columns = matrix.extents.extents[1];
      if (columns != vector.count())
        throw_mismatch(name, "an element of the vector for each column", matrix.extents, vector.extents);
      using element = Vector::value_type;
      if constexpr (sizeof(Sum) <= 16) {
        if (device.is_gpu() && columns >= kernels::long_row && columns % kernels::wide_length<element> == 0) {
          return launch_pass<^^kernels::multiply_wide_rows<Sum, element, typename Matrix::fused>>(
              device, {flat(rows)}, kernels::parts(rows, kernels::wide_rows<element>), vector.array, matrix);
        }
      }
      if ((device.is_native() || device.is_gpu()) && columns >= kernels::long_row) {
        return launch_pass<^^kernels::multiply_long_rows<Sum, element, typename Matrix::fused>>(
            device, {flat(rows)}, rows, vector.array, matrix);
      }
      return launch_pass<^^kernels::multiply_rows<Sum, element, typename Matrix::fused>>(
          device, {flat(rows)}, kernels::parts(rows, kernels::row_threads), vector.array, matrix);
    }
  }
};

struct matrix_product {
  static constexpr const char* name = "matmul";
  static constexpr int operands = 2;

  static consteval checked_algorithm check(const item_types& inputs) {
    if (inputs[0].rank != 2 || inputs[1].rank != 2)
      refuse({"matmul needs two matrices, not arrays of ranks ", inputs[0].rank, " and ", inputs[1].rank});
    return {result_of_call(name, ^^std::multiplies<>, elements_of(inputs)), 2, 0b11};
  }

  template <class Sum, class Left, class Right>
  untyped_array run(const passes& device, const Left& left, const Right& right) const {
    const int rows = left.extents.extents[0], inner = left.extents.extents[1], columns = right.extents.extents[1];
    if (inner != right.extents.extents[0])
      throw_mismatch(name, "a row on the right for each column on the left", left.extents, right.extents);
    const shape extents = shape_of(rows, columns);
    if (device.is_native()) {
      return launch_pass<^^kernels::multiply_strips<Sum, typename Left::value_type, typename Right::value_type>>(
          device, {extents},
          kernels::parts(rows, kernels::strip_height) * kernels::parts(columns, kernels::strip_width), left.array,
          right.array, rows, inner, columns);
    }
    // The tiles of larger elements would not fit in the least shared memory of any device.
    constexpr bool has_tiles = sizeof(typename Left::value_type) + sizeof(typename Right::value_type) <= 120;
    if (!has_tiles || kernels::least(rows, columns) <= kernels::product_side / 4) {
      return launch_pass<^^kernels::multiply_elements<Sum, typename Left::value_type, typename Right::value_type>>(
          device, {extents}, groups_for(rows * columns), left.array, right.array, inner, columns);
    }
    return launch_pass<^^kernels::multiply_tiles<Sum, typename Left::value_type, typename Right::value_type>>(
        device, {extents}, kernels::parts(rows, kernels::product_side) * kernels::parts(columns, kernels::product_side),
        left.array, right.array, rows, inner, columns);
  }
};

}  // namespace sheen::detail

namespace sheen::algorithms {

template <detail::operand... Input>
  requires(sizeof...(Input) <= 1)
auto transpose(Input... input) {
  return (std::move(input) | ... | detail::algorithm_step(detail::transposition()));
}

/// A matrix times a column vector. Either may be the input.
template <detail::operand Other> auto matvec(Other other) {
  return detail::joined_with(std::move(other)) | detail::algorithm_step(detail::matrix_vector_product());
}
template <detail::operand Matrix, detail::operand Vector> auto matvec(Matrix matrix, Vector vector) {
  return std::move(matrix) | algorithms::matvec(std::move(vector));
}

/// The input times `right`.
template <detail::operand Right> auto matmul(Right right) {
  return detail::joined_with(std::move(right)) | detail::algorithm_step(detail::matrix_product());
}
template <detail::operand Left, detail::operand Right> auto matmul(Left left, Right right) {
  return std::move(left) | algorithms::matmul(std::move(right));
}

}  // namespace sheen::algorithms
