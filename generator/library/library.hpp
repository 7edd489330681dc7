// The device's versions of the standard library: where device code names std::f, the generator compiles library::f.
// Each file is lexed whole when it is first needed, so files are small and an overload set is kept together.
#pragma once

#include <sheen/generator/library/absolute.hpp>
#include <sheen/generator/library/angle_reduction.hpp>
#include <sheen/generator/library/array.hpp>
#include <sheen/generator/library/classification.hpp>
#include <sheen/generator/library/constants.hpp>
#include <sheen/generator/library/default_comparisons.hpp>
#include <sheen/generator/library/double_word.hpp>
#include <sheen/generator/library/error_function.hpp>
#include <sheen/generator/library/estimates.hpp>
#include <sheen/generator/library/exponential.hpp>
#include <sheen/generator/library/exponents.hpp>
#include <sheen/generator/library/float_format.hpp>
#include <sheen/generator/library/forward.hpp>
#include <sheen/generator/library/fused_multiply_add.hpp>
#include <sheen/generator/library/gamma.hpp>
#include <sheen/generator/library/hyperbolic.hpp>
#include <sheen/generator/library/initializer_list.hpp>
#include <sheen/generator/library/instructions.hpp>
#include <sheen/generator/library/inverse_hyperbolic.hpp>
#include <sheen/generator/library/inverse_trigonometry.hpp>
#include <sheen/generator/library/logarithm.hpp>
#include <sheen/generator/library/long_words.hpp>
#include <sheen/generator/library/min_max.hpp>
#include <sheen/generator/library/power.hpp>
#include <sheen/generator/library/promotion.hpp>
#include <sheen/generator/library/remainders.hpp>
#include <sheen/generator/library/roots.hpp>
#include <sheen/generator/library/rounding.hpp>
#include <sheen/generator/library/selection.hpp>
#include <sheen/generator/library/span.hpp>
#include <sheen/generator/library/swap.hpp>
#include <sheen/generator/library/trigonometry.hpp>

/// The text of each file, under the file's stem.
namespace sheen::generator::library_texts {

inline constexpr unsigned char absolute[] = {
#embed "absolute.hpp"
};
inline constexpr unsigned char angle_reduction[] = {
#embed "angle_reduction.hpp"
};
inline constexpr unsigned char array[] = {
#embed "array.hpp"
};
inline constexpr unsigned char classification[] = {
#embed "classification.hpp"
};
inline constexpr unsigned char constants[] = {
#embed "constants.hpp"
};
inline constexpr unsigned char default_comparisons[] = {
#embed "default_comparisons.hpp"
};
inline constexpr unsigned char double_word[] = {
#embed "double_word.hpp"
};
inline constexpr unsigned char error_function[] = {
#embed "error_function.hpp"
};
inline constexpr unsigned char estimates[] = {
#embed "estimates.hpp"
};
inline constexpr unsigned char exponential[] = {
#embed "exponential.hpp"
};
inline constexpr unsigned char exponents[] = {
#embed "exponents.hpp"
};
inline constexpr unsigned char float_format[] = {
#embed "float_format.hpp"
};
inline constexpr unsigned char forward[] = {
#embed "forward.hpp"
};
inline constexpr unsigned char fused_multiply_add[] = {
#embed "fused_multiply_add.hpp"
};
inline constexpr unsigned char gamma[] = {
#embed "gamma.hpp"
};
inline constexpr unsigned char hyperbolic[] = {
#embed "hyperbolic.hpp"
};
inline constexpr unsigned char initializer_list[] = {
#embed "initializer_list.hpp"
};
inline constexpr unsigned char instructions[] = {
#embed "instructions.hpp"
};
inline constexpr unsigned char inverse_hyperbolic[] = {
#embed "inverse_hyperbolic.hpp"
};
inline constexpr unsigned char inverse_trigonometry[] = {
#embed "inverse_trigonometry.hpp"
};
inline constexpr unsigned char logarithm[] = {
#embed "logarithm.hpp"
};
inline constexpr unsigned char long_words[] = {
#embed "long_words.hpp"
};
inline constexpr unsigned char min_max[] = {
#embed "min_max.hpp"
};
inline constexpr unsigned char power[] = {
#embed "power.hpp"
};
inline constexpr unsigned char promotion[] = {
#embed "promotion.hpp"
};
inline constexpr unsigned char remainders[] = {
#embed "remainders.hpp"
};
inline constexpr unsigned char roots[] = {
#embed "roots.hpp"
};
inline constexpr unsigned char rounding[] = {
#embed "rounding.hpp"
};
inline constexpr unsigned char selection[] = {
#embed "selection.hpp"
};
inline constexpr unsigned char span[] = {
#embed "span.hpp"
};
inline constexpr unsigned char swap[] = {
#embed "swap.hpp"
};
inline constexpr unsigned char trigonometry[] = {
#embed "trigonometry.hpp"
};

}  // namespace sheen::generator::library_texts
