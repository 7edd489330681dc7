// Arithmetic on constants, by the tree's types.
#pragma once

#include <cstdint>

#include <sheen/generator/front/tree/program.hpp>
#include <sheen/generator/support/folding.hpp>

namespace sheen::generator {

constexpr number_format format_of(const type& it) {
  return {it.size, it.is_signed, it.kind == type_kind::floating, it.kind == type_kind::boolean};
}

constexpr std::uint64_t wrapped(std::uint64_t bits, const type& to) { return wrapped(bits, format_of(to)); }

/// `of` is the type of the first operand. A unary operation ignores `b`.
constexpr folded fold(type_table& types, op kind, std::uint64_t a, std::uint64_t b, const type& of) {
  if (kind == op::logical_and || kind == op::logical_or) return {true, kind == op::logical_and ? a & b : a | b};
  if (kind < op::negate || kind > op::greater_equal) return {};
  return of.size > 8 ? types.extended.fold(static_cast<operation>(kind), a, b)
                     : fold(static_cast<operation>(kind), a, b, format_of(of));
}

constexpr folded fold_conversion(type_table& types, std::uint64_t bits, const type& from, const type& to) {
  return from.size > 8 || to.size > 8 ? types.extended.convert(bits, format_of(from), format_of(to))
                                      : fold_conversion(bits, format_of(from), format_of(to));
}

}  // namespace sheen::generator
