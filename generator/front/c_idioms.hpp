// What C leaves to macros and to the compiler's built-in functions.
#pragma once

#include <sheen/generator/front/casts.hpp>
#include <sheen/generator/front/literals.hpp>
#include <sheen/generator/front/predicates.hpp>

namespace sheen::generator {

#ifdef NDEBUG
inline constexpr bool host_evaluates_assertions = false;
#else
inline constexpr bool host_evaluates_assertions = true;
#endif

/// An assertion that the device does not check still has the effects that the condition has on the host.
constexpr expression_id read_assertion(reader& r) {
  const position where = here(r);
  const int end = after_group(r.tokens, r.at + 1);
  const int needs = r.body.needs;
  advance(r);
  const expression_id condition = host_evaluates_assertions ? read_parenthesized(r) : expression_id{};
  move_to(r, end);
  const bool is_wanted = is_own_text(r.texts, where) ? r.ir.options.is_checked : r.ir.options.assertions;
  if (condition && is_wanted) return make_check(r, check_kind::assertion, condition, where, position(where + 1));
  if (!r.nodes[condition].has_effects) r.body.needs = needs;
  return make_sequence(r, r.nodes[condition].has_effects ? condition : expression_id{}, make_void(r, where));
}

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
    default: return {nullptr, type_of_literal(constant_macro_type(word))};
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

/// Reads a standard macro or a built-in function, if the identifier at the cursor is one.
constexpr expression_id read_c_idiom(reader& r) {
  const position where = here(r);
  if (r.tokens[r.at + 1].word != "("_n) {
    const literal value = r.word == "NULL"_n       ? literal_from(0L)
                          : r.word == "__LINE__"_n ? literal_from(r.tokens[r.at].line)
                                                   : standard_constant(r.word);
    if (value.type == literal_type::unsupported) return {};
    const expression_id made = make_literal(r, value, where);
    r.nodes[made].index = r.word == "NULL"_n;
    advance(r);
    return made;
  }
  if (r.word == "assert"_n) return read_assertion(r);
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
