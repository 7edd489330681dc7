// The device's versions of the standard library: where device code names std::f, the generator compiles library::f.
// Each file is lexed whole when it is first needed, so files are small and an overload set is kept together.
#pragma once

#include <sheen/generator/library/absolute.hpp>
#include <sheen/generator/library/angle_reduction.hpp>
#include <sheen/generator/library/arithmetic.hpp>
#include <sheen/generator/library/array.hpp>
#include <sheen/generator/library/atomic.hpp>
#include <sheen/generator/library/bisection.hpp>
#include <sheen/generator/library/bit.hpp>
#include <sheen/generator/library/byte.hpp>
#include <sheen/generator/library/c_names.hpp>
#include <sheen/generator/library/classification.hpp>
#include <sheen/generator/library/complex.hpp>
#include <sheen/generator/library/complex_arithmetic.hpp>
#include <sheen/generator/library/complex_functions.hpp>
#include <sheen/generator/library/complex_overloads.hpp>
#include <sheen/generator/library/complex_power.hpp>
#include <sheen/generator/library/const_iterator.hpp>
#include <sheen/generator/library/constants.hpp>
#include <sheen/generator/library/contiguous.hpp>
#include <sheen/generator/library/copying.hpp>
#include <sheen/generator/library/default_comparisons.hpp>
#include <sheen/generator/library/double_word.hpp>
#include <sheen/generator/library/error_function.hpp>
#include <sheen/generator/library/estimates.hpp>
#include <sheen/generator/library/exponential.hpp>
#include <sheen/generator/library/exponents.hpp>
#include <sheen/generator/library/extents.hpp>
#include <sheen/generator/library/extremes.hpp>
#include <sheen/generator/library/float_format.hpp>
#include <sheen/generator/library/folding.hpp>
#include <sheen/generator/library/forward.hpp>
#include <sheen/generator/library/functional.hpp>
#include <sheen/generator/library/fused_multiply_add.hpp>
#include <sheen/generator/library/gamma.hpp>
#include <sheen/generator/library/get.hpp>
#include <sheen/generator/library/half.hpp>
#include <sheen/generator/library/heap.hpp>
#include <sheen/generator/library/hyperbolic.hpp>
#include <sheen/generator/library/initializer_list.hpp>
#include <sheen/generator/library/instructions.hpp>
#include <sheen/generator/library/integer_comparison.hpp>
#include <sheen/generator/library/inverse_hyperbolic.hpp>
#include <sheen/generator/library/inverse_trigonometry.hpp>
#include <sheen/generator/library/iterator.hpp>
#include <sheen/generator/library/logarithm.hpp>
#include <sheen/generator/library/long_words.hpp>
#include <sheen/generator/library/mdspan.hpp>
#include <sheen/generator/library/min_max.hpp>
#include <sheen/generator/library/optional.hpp>
#include <sheen/generator/library/optional_comparison.hpp>
#include <sheen/generator/library/ordering.hpp>
#include <sheen/generator/library/pair.hpp>
#include <sheen/generator/library/power.hpp>
#include <sheen/generator/library/promotion.hpp>
#include <sheen/generator/library/range_comparison.hpp>
#include <sheen/generator/library/ranges_basics.hpp>
#include <sheen/generator/library/ranges_extremes.hpp>
#include <sheen/generator/library/ranges_reading.hpp>
#include <sheen/generator/library/ranges_writing.hpp>
#include <sheen/generator/library/rearranging.hpp>
#include <sheen/generator/library/remainders.hpp>
#include <sheen/generator/library/reverse_iterator.hpp>
#include <sheen/generator/library/roots.hpp>
#include <sheen/generator/library/rounding.hpp>
#include <sheen/generator/library/searching.hpp>
#include <sheen/generator/library/selection.hpp>
#include <sheen/generator/library/sequence.hpp>
#include <sheen/generator/library/sorting.hpp>
#include <sheen/generator/library/span.hpp>
#include <sheen/generator/library/span_iterator.hpp>
#include <sheen/generator/library/subscripts.hpp>
#include <sheen/generator/library/swap.hpp>
#include <sheen/generator/library/three_way.hpp>
#include <sheen/generator/library/trigonometry.hpp>
#include <sheen/generator/library/tuple.hpp>
#include <sheen/generator/library/tuple_cells.hpp>
#include <sheen/generator/library/tuple_functions.hpp>

/// The text of each file, under the file's stem, with a zero byte at the end.
namespace sheen::generator::library_texts {

inline constexpr unsigned char absolute[] = {
#embed "absolute.hpp" suffix(, 0)
};
inline constexpr unsigned char angle_reduction[] = {
#embed "angle_reduction.hpp" suffix(, 0)
};
inline constexpr unsigned char arithmetic[] = {
#embed "arithmetic.hpp" suffix(, 0)
};
inline constexpr unsigned char array[] = {
#embed "array.hpp" suffix(, 0)
};
inline constexpr unsigned char atomic[] = {
#embed "atomic.hpp" suffix(, 0)
};
inline constexpr unsigned char bisection[] = {
#embed "bisection.hpp" suffix(, 0)
};
inline constexpr unsigned char bit[] = {
#embed "bit.hpp" suffix(, 0)
};
inline constexpr unsigned char byte[] = {
#embed "byte.hpp" suffix(, 0)
};
inline constexpr unsigned char c_names[] = {
#embed "c_names.hpp" suffix(, 0)
};
inline constexpr unsigned char classification[] = {
#embed "classification.hpp" suffix(, 0)
};
inline constexpr unsigned char complex[] = {
#embed "complex.hpp" suffix(, 0)
};
inline constexpr unsigned char complex_arithmetic[] = {
#embed "complex_arithmetic.hpp" suffix(, 0)
};
inline constexpr unsigned char complex_functions[] = {
#embed "complex_functions.hpp" suffix(, 0)
};
inline constexpr unsigned char complex_overloads[] = {
#embed "complex_overloads.hpp" suffix(, 0)
};
inline constexpr unsigned char complex_power[] = {
#embed "complex_power.hpp" suffix(, 0)
};
inline constexpr unsigned char const_iterator[] = {
#embed "const_iterator.hpp" suffix(, 0)
};
inline constexpr unsigned char constants[] = {
#embed "constants.hpp" suffix(, 0)
};
inline constexpr unsigned char contiguous[] = {
#embed "contiguous.hpp" suffix(, 0)
};
inline constexpr unsigned char copying[] = {
#embed "copying.hpp" suffix(, 0)
};
inline constexpr unsigned char default_comparisons[] = {
#embed "default_comparisons.hpp" suffix(, 0)
};
inline constexpr unsigned char double_word[] = {
#embed "double_word.hpp" suffix(, 0)
};
inline constexpr unsigned char error_function[] = {
#embed "error_function.hpp" suffix(, 0)
};
inline constexpr unsigned char estimates[] = {
#embed "estimates.hpp" suffix(, 0)
};
inline constexpr unsigned char exponential[] = {
#embed "exponential.hpp" suffix(, 0)
};
inline constexpr unsigned char exponents[] = {
#embed "exponents.hpp" suffix(, 0)
};
inline constexpr unsigned char extents[] = {
#embed "extents.hpp" suffix(, 0)
};
inline constexpr unsigned char extremes[] = {
#embed "extremes.hpp" suffix(, 0)
};
inline constexpr unsigned char float_format[] = {
#embed "float_format.hpp" suffix(, 0)
};
inline constexpr unsigned char folding[] = {
#embed "folding.hpp" suffix(, 0)
};
inline constexpr unsigned char forward[] = {
#embed "forward.hpp" suffix(, 0)
};
inline constexpr unsigned char functional[] = {
#embed "functional.hpp" suffix(, 0)
};
inline constexpr unsigned char fused_multiply_add[] = {
#embed "fused_multiply_add.hpp" suffix(, 0)
};
inline constexpr unsigned char gamma[] = {
#embed "gamma.hpp" suffix(, 0)
};
inline constexpr unsigned char get[] = {
#embed "get.hpp" suffix(, 0)
};
inline constexpr unsigned char half[] = {
#embed "half.hpp" suffix(, 0)
};
inline constexpr unsigned char heap[] = {
#embed "heap.hpp" suffix(, 0)
};
inline constexpr unsigned char hyperbolic[] = {
#embed "hyperbolic.hpp" suffix(, 0)
};
inline constexpr unsigned char initializer_list[] = {
#embed "initializer_list.hpp" suffix(, 0)
};
inline constexpr unsigned char instructions[] = {
#embed "instructions.hpp" suffix(, 0)
};
inline constexpr unsigned char integer_comparison[] = {
#embed "integer_comparison.hpp" suffix(, 0)
};
inline constexpr unsigned char inverse_hyperbolic[] = {
#embed "inverse_hyperbolic.hpp" suffix(, 0)
};
inline constexpr unsigned char inverse_trigonometry[] = {
#embed "inverse_trigonometry.hpp" suffix(, 0)
};
inline constexpr unsigned char iterator[] = {
#embed "iterator.hpp" suffix(, 0)
};
inline constexpr unsigned char logarithm[] = {
#embed "logarithm.hpp" suffix(, 0)
};
inline constexpr unsigned char long_words[] = {
#embed "long_words.hpp" suffix(, 0)
};
inline constexpr unsigned char mdspan[] = {
#embed "mdspan.hpp" suffix(, 0)
};
inline constexpr unsigned char min_max[] = {
#embed "min_max.hpp" suffix(, 0)
};
inline constexpr unsigned char optional[] = {
#embed "optional.hpp" suffix(, 0)
};
inline constexpr unsigned char optional_comparison[] = {
#embed "optional_comparison.hpp" suffix(, 0)
};
inline constexpr unsigned char ordering[] = {
#embed "ordering.hpp" suffix(, 0)
};
inline constexpr unsigned char pair[] = {
#embed "pair.hpp" suffix(, 0)
};
inline constexpr unsigned char power[] = {
#embed "power.hpp" suffix(, 0)
};
inline constexpr unsigned char promotion[] = {
#embed "promotion.hpp" suffix(, 0)
};
inline constexpr unsigned char range_comparison[] = {
#embed "range_comparison.hpp" suffix(, 0)
};
inline constexpr unsigned char ranges_basics[] = {
#embed "ranges_basics.hpp" suffix(, 0)
};
inline constexpr unsigned char ranges_extremes[] = {
#embed "ranges_extremes.hpp" suffix(, 0)
};
inline constexpr unsigned char ranges_reading[] = {
#embed "ranges_reading.hpp" suffix(, 0)
};
inline constexpr unsigned char ranges_writing[] = {
#embed "ranges_writing.hpp" suffix(, 0)
};
inline constexpr unsigned char rearranging[] = {
#embed "rearranging.hpp" suffix(, 0)
};
inline constexpr unsigned char remainders[] = {
#embed "remainders.hpp" suffix(, 0)
};
inline constexpr unsigned char reverse_iterator[] = {
#embed "reverse_iterator.hpp" suffix(, 0)
};
inline constexpr unsigned char roots[] = {
#embed "roots.hpp" suffix(, 0)
};
inline constexpr unsigned char rounding[] = {
#embed "rounding.hpp" suffix(, 0)
};
inline constexpr unsigned char searching[] = {
#embed "searching.hpp" suffix(, 0)
};
inline constexpr unsigned char selection[] = {
#embed "selection.hpp" suffix(, 0)
};
inline constexpr unsigned char sequence[] = {
#embed "sequence.hpp" suffix(, 0)
};
inline constexpr unsigned char sorting[] = {
#embed "sorting.hpp" suffix(, 0)
};
inline constexpr unsigned char span[] = {
#embed "span.hpp" suffix(, 0)
};
inline constexpr unsigned char span_iterator[] = {
#embed "span_iterator.hpp" suffix(, 0)
};
inline constexpr unsigned char subscripts[] = {
#embed "subscripts.hpp" suffix(, 0)
};
inline constexpr unsigned char swap[] = {
#embed "swap.hpp" suffix(, 0)
};
inline constexpr unsigned char three_way[] = {
#embed "three_way.hpp" suffix(, 0)
};
inline constexpr unsigned char trigonometry[] = {
#embed "trigonometry.hpp" suffix(, 0)
};
inline constexpr unsigned char tuple[] = {
#embed "tuple.hpp" suffix(, 0)
};
inline constexpr unsigned char tuple_cells[] = {
#embed "tuple_cells.hpp" suffix(, 0)
};
inline constexpr unsigned char tuple_functions[] = {
#embed "tuple_functions.hpp" suffix(, 0)
};

}  // namespace sheen::generator::library_texts
