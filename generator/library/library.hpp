// The device's versions of the standard library: where device code names std::f, the generator compiles library::f.
// Each file is lexed whole when it is first needed, so files are small and an overload set is kept together.
#pragma once

#include <sheen/generator/library/absolute.hpp>
#include <sheen/generator/library/array.hpp>
#include <sheen/generator/library/default_comparisons.hpp>
#include <sheen/generator/library/forward.hpp>
#include <sheen/generator/library/initializer_list.hpp>
#include <sheen/generator/library/instructions.hpp>
#include <sheen/generator/library/min_max.hpp>
#include <sheen/generator/library/promotion.hpp>
#include <sheen/generator/library/span.hpp>
#include <sheen/generator/library/swap.hpp>

/// The text of each file, under the file's stem.
namespace sheen::generator::library_texts {

inline constexpr unsigned char absolute[] = {
#embed "absolute.hpp"
};
inline constexpr unsigned char array[] = {
#embed "array.hpp"
};
inline constexpr unsigned char default_comparisons[] = {
#embed "default_comparisons.hpp"
};
inline constexpr unsigned char forward[] = {
#embed "forward.hpp"
};
inline constexpr unsigned char initializer_list[] = {
#embed "initializer_list.hpp"
};
inline constexpr unsigned char instructions[] = {
#embed "instructions.hpp"
};
inline constexpr unsigned char min_max[] = {
#embed "min_max.hpp"
};
inline constexpr unsigned char promotion[] = {
#embed "promotion.hpp"
};
inline constexpr unsigned char span[] = {
#embed "span.hpp"
};
inline constexpr unsigned char swap[] = {
#embed "swap.hpp"
};

}  // namespace sheen::generator::library_texts
