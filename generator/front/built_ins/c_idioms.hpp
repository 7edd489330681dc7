// The compiler's built-in functions and constants, which the C library's macros also expand to.
#pragma once

#include <sheen/generator/front/built_ins/assertions.hpp>
#include <sheen/generator/front/conversions/casts.hpp>
#include <sheen/generator/front/expressions/literals.hpp>

namespace sheen::generator {

/// A built-in function of GCC, as a function of the device library on one type.
struct built_in_function {
  const char* function;
  type_id type;
};

constexpr built_in_function built_in_function_named(name word) {
  switch (word) {
    case "__builtin_popcount"_n: return {"popcount", unsigned_type};
    case "__builtin_clz"_n: return {"countl_zero", unsigned_type};
    case "__builtin_ctz"_n: return {"countr_zero", unsigned_type};
    case "__builtin_popcountl"_n:
    case "__builtin_popcountll"_n: return {"popcount", unsigned_long_type};
    case "__builtin_clzl"_n:
    case "__builtin_clzll"_n: return {"countl_zero", unsigned_long_type};
    case "__builtin_ctzl"_n:
    case "__builtin_ctzll"_n: return {"countr_zero", unsigned_long_type};
    case "__builtin_bswap16"_n: return {"byteswap", unsigned_short_type};
    case "__builtin_bswap32"_n: return {"byteswap", unsigned_type};
    case "__builtin_bswap64"_n: return {"byteswap", unsigned_long_type};
    case "__builtin_expect"_n: return {nullptr, long_type};
    case "__builtin_unreachable"_n: return {nullptr, void_type};
    default: return {nullptr, no_type};
  }
}

/// `__builtin_fabsf` is `fabsf`, and so on.
constexpr expression_id read_built_in_maths(reader& r) {
  constexpr std::string_view prefix = "__builtin_";
  const position where = here(r);
  const std::string text = to_string(r.texts.spell(where));
  if (!text.starts_with(prefix) || text == prefix) return {};
  const std::string_view label = std::string_view(text).substr(prefix.size());
  const meaning standard = library_name(r, label, where);
  if (standard.kind != meaning_kind::functions)
    refuse(where, "a device has no " + quoted(text), "use the standard library's function for it");
  move_to(r, r.at + 2);
  operands arguments;
  read_operands(r, ")"_n, arguments);
  // Without a suffix it is C's function on doubles, unless it classifies.
  const bool takes_doubles =
      standard.overloads.count > 1 && !text.starts_with("__builtin_is") && text != "__builtin_signbit";
  for (expression_id& argument : arguments) {
    if (text == "__builtin_abs")
      argument = initialize(r, int_type, argument, initialization::copy);
    else if (takes_doubles && plain(r.nodes[argument].type) == float_type)
      argument = initialize(r, double_type, argument, initialization::copy);
  }
  return call_library(r, label, arguments, where);
}

/// The value of a built-in function that stands for an infinity or a NaN.
constexpr literal built_in_constant(name word) {
  switch (word) {
    case "__builtin_inff"_n:
    case "__builtin_huge_valf"_n: return {literal_type::single, 0x7F800000};
    case "__builtin_inf"_n:
    case "__builtin_huge_val"_n: return {literal_type::double_precision, 0x7FF0000000000000};
    case "__builtin_nanf"_n: return {literal_type::single, 0x7FC00000};
    case "__builtin_nan"_n: return {literal_type::double_precision, 0x7FF8000000000000};
    default: return {};
  }
}

/// Reads a built-in function or constant, if the identifier at the cursor is one.
constexpr expression_id read_c_idiom(reader& r) {
  const position where = here(r);
  if (accept(r, "__null"_n)) {
    const expression_id made = make_constant(r, long_type, 0, where);
    r.nodes[made].index = 1;
    return made;
  }
  if (r.tokens[r.at + 1].word != "("_n) return {};
  if (r.word == assertion_failure) return read_assertion_failure(r);
  if (const literal value = built_in_constant(r.word);
      value.bits && (peek(r, 2) == ")"_n || (peek(r, 2) == R"("")"_n && peek(r, 3) == ")"_n))) {
    move_to(r, after_group(r.tokens, r.at + 1));
    return make_literal(r, value, where);
  }
  const built_in_function found = built_in_function_named(r.word);
  if (!found.type) return r.texts.spell(where).bytes[0] == '_' ? read_built_in_maths(r) : expression_id{};
  move_to(r, r.at + 2);
  operands arguments;
  read_operands(r, ")"_n, arguments);
  if (arguments.empty()) return make_void(r, where);
  const expression_id value = initialize(r, found.type, arguments[0], initialization::copy);
  return found.function ? call_library(r, found.function, operands_of(value), where) : value;
}

}  // namespace sheen::generator
