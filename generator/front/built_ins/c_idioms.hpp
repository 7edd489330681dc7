// The compiler's built-in functions and constants, which the C library's macros also expand to.
#pragma once

#include <sheen/generator/front/built_ins/error_paths.hpp>
#include <sheen/generator/front/built_ins/memory_functions.hpp>
#include <sheen/generator/front/expressions/literals.hpp>
#include <sheen/generator/front/expressions/vectors.hpp>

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
    case "__builtin_expect"_n:
    case "__builtin_expect_with_probability"_n: return {nullptr, long_type};
    case "__builtin_unreachable"_n: return {nullptr, void_type};
    default: return {nullptr, no_type};
  }
}

/// `__builtin_fabsf` is `fabsf`, and so on. What has no such twin is in the library as `builtin_NAME`.
constexpr expression_id call_built_in(reader& r, const std::string& text, operands& arguments, position where) {
  const std::string_view own = std::string_view(text).substr(2);
  if (library_name(r, own, where).kind == meaning_kind::functions) return call_library(r, own, arguments, where);
  const std::string_view label = own.substr(own.find('_') + 1);
  const meaning standard = library_name(r, label, where);
  if (standard.kind != meaning_kind::functions)
    refuse(where, "a device has no " + quoted(text),
           label.starts_with("ia32_") ? "switch the library's SIMD code off, or use a plain loop"
                                      : "write it in plain C++");
  // Without a suffix it is C's function on doubles, unless it classifies.
  const bool takes_doubles = standard.overloads.count > 1 && !label.starts_with("is") && label != "signbit";
  for (expression_id& argument : arguments) {
    if (label == "abs")
      argument = initialize(r, int_type, argument, initialization::copy);
    else if (takes_doubles && plain(r.nodes[argument].type) == float_type)
      argument = initialize(r, double_type, argument, initialization::copy);
  }
  return call_library(r, label, arguments, where);
}

// bit-cast: "(" type "," assignment ")"
constexpr expression_id read_built_in_bit_cast(reader& r, position where) {
  const type_id type = read_type(r);
  expect(r, ","_n);
  operands value;
  read_operands(r, ")"_n, value);
  return call_library(r, "bit_cast", value, where, pack_of(r, type));
}

// conversion: "(" assignment "," type ")"
constexpr expression_id read_vector_conversion(reader& r, position where) {
  const expression_id from = read_assignment(r);
  expect(r, ","_n);
  const type_id to = read_type(r);
  expect(r, ")"_n);
  return convert_lanes(r, from, to, where);
}

constexpr expression_id read_built_in_call(reader& r, const std::string& text) {
  const position where = here(r);
  const name word = r.word;
  advance(r);
  switch (word) {
    case "__builtin_trap"_n:
    case "__builtin_abort"_n: skip_group(r); return make_error(r, where);
    // It may always say no.
    case "__builtin_constant_p"_n: skip_group(r); return make_constant(r, int_type, 0, where);
    case "__builtin_is_constant_evaluated"_n: skip_group(r); return make_is_constant_evaluated(r, where);
    case "__builtin_bit_cast"_n: advance(r); return read_built_in_bit_cast(r, where);
    case "__builtin_convertvector"_n: advance(r); return read_vector_conversion(r, where);
    default: advance(r);
  }
  operands arguments;
  read_operands(r, ")"_n, arguments);
  switch (arguments.empty() ? 0 : word) {
    case "__builtin_memcpy"_n:
    case "__builtin_memmove"_n:
    case "__builtin_memset"_n:
      if (arguments.size() != 3) refuse_token(r);
      return call_memory_function(r, name_of(text.substr(sizeof "__builtin")), arguments, where);
    case "__builtin_addressof"_n: return make_address(r, op::address, arguments[0], r.nodes[arguments[0]].type, where);
    case "__builtin_shufflevector"_n: return shuffle_lanes(r, arguments, where);
    case "__builtin_launder"_n: return value_of(r, arguments[0]);
    case "__builtin_assume_aligned"_n: return reinterpret(r, r.types.pointer_to(void_type), arguments[0], where);
    case "__builtin_prefetch"_n: return make_sequence(r, arguments[0], make_void(r, where));
    default: return call_built_in(r, text, arguments, where);
  }
}

/// `__is_same(A, B)` is `std::is_same_v<A, B>`, and so on.
constexpr expression_id read_built_in_trait(reader& r, const std::string& text) {
  const position where = here(r);
  const std::string label = text.substr(2) + "_v";
  search s{name_of(label), sketch_of(label[0], label.size()), where, true};
  search_own_members(r, s, standard_namespace);
  if (s.result.kind != meaning_kind::template_name) return {};
  move_to(r, r.at + 2);
  list<type_id> arguments;
  do read_expanding(r, [&](bool) { arguments.push(read_type(r)); });
  while (accept(r, ","_n));
  expect(r, ")"_n);
  return make_load(r, expression_of(r, apply_template(r, finish(r, s), arguments), {}));
}

/// The value of a built-in function that stands for an infinity or a NaN.
constexpr literal built_in_constant(name word) {
  switch (word) {
    case "__builtin_inff"_n:
    case "__builtin_huge_valf"_n: return {literal_type::single, 0x7F800000};
    case "__builtin_inf"_n:
    case "__builtin_huge_val"_n: return {literal_type::double_precision, 0x7FF0000000000000};
    case "__builtin_infl"_n:
    case "__builtin_huge_vall"_n: return {literal_type::extended, 1, __builtin_infl()};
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
  if (accept(r, "__func__"_n) || accept(r, "__FUNCTION__"_n) || accept(r, "__PRETTY_FUNCTION__"_n))
    return make(r, op::opaque, r.types.pointer_to(with_const(char_type)), where);
  if (r.tokens[r.at + 1].word != "("_n || r.texts.spell(where).bytes[0] != '_') return {};
  if (r.word == assertion_failure) return read_assertion_failure(r);
  if (const literal value = built_in_constant(r.word);
      value.bits && (peek(r, 2) == ")"_n || (peek(r, 2) == R"("")"_n && peek(r, 3) == ")"_n))) {
    move_to(r, after_group(r.tokens, r.at + 1));
    return make_literal(r, value, where);
  }
  const built_in_function found = built_in_function_named(r.word);
  if (!found.type) {
    const std::string text = to_string(r.texts.spell(where));
    return text.starts_with("__builtin_") ? read_built_in_call(r, text)
           : text.starts_with("__is_")    ? read_built_in_trait(r, text)
                                          : expression_id{};
  }
  move_to(r, r.at + 2);
  operands arguments;
  read_operands(r, ")"_n, arguments);
  if (arguments.empty()) return make_void(r, where);
  const expression_id value = initialize(r, found.type, arguments[0], initialization::copy);
  return found.function ? call_library(r, found.function, operands_of(value), where) : value;
}

}  // namespace sheen::generator
