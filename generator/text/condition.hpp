// Evaluates the condition of an #if, in a logic where a value may be unknown.
#pragma once

#include <sheen/generator/text/macros.hpp>
#include <sheen/generator/text/standard_macros.hpp>

namespace sheen::generator {

/// How tightly a binary operator binds; 0 for any other token.
constexpr int precedence_of(name symbol) {
  switch (symbol) {
    case ";"_n:
    case ")"_n:
    case ","_n: return 0;
    case "*"_n:
    case "/"_n:
    case "%"_n: return 11;
    case "+"_n:
    case "-"_n: return 10;
    case "<<"_n:
    case ">>"_n: return 9;
    case "<=>"_n: return 8;
    case "<"_n:
    case ">"_n:
    case "<="_n:
    case ">="_n: return 7;
    case "=="_n:
    case "!="_n: return 6;
    case "&"_n: return 5;
    case "^"_n: return 4;
    case "|"_n: return 3;
    case "&&"_n: return 2;
    case "||"_n: return 1;
    default: return 0;
  }
}

struct condition_value {
  bool known = false;
  std::int64_t number = 0;
  bool is_unsigned = false;
};

/// Whether a macro is defined. A name that no embedded text mentions is taken not to be, unless it is of the kind that
/// compilers and system headers define.
constexpr condition_value is_defined(const token& macro_name, spelling text, macro_table& macros) {
  const macro_state state = macros.state(macro_name.word);
  if (state != macro_state::unheard_of) return {state != macro_state::uncertain, state == macro_state::defined};
  if (standard_constant(macro_name.word).type != literal_type::unsupported ||
      constant_macro_type(macro_name.word) != literal_type::unsupported)
    return {macros.has_constants[family_of(to_string(text))], 1};
  if (platform_macro_text(macro_name.word)) return {true, !is_foreign_macro(macro_name.word)};
  const bool is_reserved =
      text.size > 0 && (text.bytes[0] == '_' || (text.size > 2 && text.bytes[0] == 'M' && text.bytes[1] == '_'));
  return {!is_reserved && macro_name.word != "assert"_n, 0};
}

class condition_reader {
 public:
  constexpr condition_reader(lexer& file, macro_table& macros, const token_stream& stream, source_files files)
      : input_{{}, &file}, macros_(macros), stream_(stream), files_(files) {}

  /// Reads to the end of the line.
  constexpr condition_value read() {
    advance();
    const condition_value result = conditional();
    if (current_.kind != token_kind::line_end) malformed_ = true;
    while (current_.kind != token_kind::line_end) advance();
    return malformed_ ? condition_value{} : result;
  }

 private:
  constexpr void advance(bool expands = true) {
    do current_ = input_.next();
    while ((expands || current_.kind == token_kind::macro_end) && macros_.expand(current_, input_));
  }

  constexpr void expect(name word) { current_.word == word ? advance() : void(malformed_ = true); }

  // conditional: binary ["?" conditional ":" conditional]
  constexpr condition_value conditional() {
    const condition_value test = binary(1);
    if (current_.word != "?"_n || malformed_) return test;
    const scoped_value nested(depth_, depth_ + 1);
    advance();
    const condition_value first = conditional();
    expect(":"_n);
    const condition_value second = conditional();
    if (!test.known || !first.known || !second.known) return {};
    return {true, test.number ? first.number : second.number, first.is_unsigned || second.is_unsigned};
  }

  constexpr condition_value binary(int weakest) {
    condition_value left = unary();
    while (precedence_of(current_.word) >= weakest && !malformed_) {
      const name symbol = current_.word;
      advance();
      left = apply(symbol, left, binary(precedence_of(symbol) + 1));
    }
    return left;
  }

  template <class T> static constexpr condition_value compute(name symbol, T a, T b) {
    const auto result = [](std::uint64_t bits) {
      return condition_value{true, std::int64_t(bits), std::is_unsigned_v<T>};
    };
    const bool divides = b != 0 && b != T(-1);
    switch (symbol) {
      case "<"_n: return {true, a < b};
      case ">"_n: return {true, a > b};
      case "<="_n: return {true, a <= b};
      case ">="_n: return {true, a >= b};
      case "=="_n: return {true, a == b};
      case "!="_n: return {true, a != b};
      case "&"_n: return result(a & b);
      case "^"_n: return result(a ^ b);
      case "|"_n: return result(a | b);
      case "+"_n: return result(std::uint64_t(a) + b);
      case "-"_n: return result(std::uint64_t(a) - b);
      case "*"_n: return result(std::uint64_t(a) * b);
      case "/"_n: return divides ? result(a / b) : condition_value{};
      case "%"_n: return divides ? result(a % b) : condition_value{};
      case "<<"_n: return std::uint64_t(b) < 64 ? result(a << b) : condition_value{};
      case ">>"_n: return std::uint64_t(b) < 64 ? result(a >> b) : condition_value{};
      default: return {};
    }
  }

  static constexpr condition_value apply(name symbol, condition_value left, condition_value right) {
    if (symbol == "&&"_n || symbol == "||"_n) {
      const bool decisive = symbol == "||"_n;
      if ((left.known && (left.number != 0) == decisive) || (right.known && (right.number != 0) == decisive))
        return {true, decisive};
      return {left.known && right.known, !decisive};
    }
    if (!left.known || !right.known) return {};
    const bool is_shift = symbol == "<<"_n || symbol == ">>"_n;
    if (left.is_unsigned || (right.is_unsigned && !is_shift))
      return compute<std::uint64_t>(symbol, left.number, right.number);
    return compute<std::int64_t>(symbol, left.number, right.number);
  }

  // unary: ("!" | "-" | "+" | "~") unary | "(" conditional ")" | defined | number | name ["(" ... ")"]
  constexpr condition_value unary() {
    const token first = current_;
    const scoped_value nested(depth_, depth_ + 1);
    if (depth_ > depth_limit || first.kind == token_kind::line_end) return {!(malformed_ = true)};
    if (first.word == "defined"_n) return defined();
    advance();
    if (first.word == "("_n) {
      const condition_value inner = conditional();
      expect(")"_n);
      return inner;
    }
    if (first.word == "!"_n || first.word == "-"_n || first.word == "+"_n || first.word == "~"_n) {
      const condition_value operand = unary();
      if (first.word == "!"_n) return {operand.known, !operand.number};
      if (first.word == "~"_n) return {operand.known, ~operand.number, operand.is_unsigned};
      return apply(first.word, {true, 0}, operand);
    }
    if (first.word == "true"_n || first.word == "false"_n) return {true, first.word == "true"_n};
    if (first.kind == token_kind::number) return from_number(stream_.spell(first, files_));
    if (first.kind == token_kind::punctuator || first.kind == token_kind::undecided) malformed_ = true;
    if (macros_.state(first.word) == macro_state::undefined || is_foreign_macro(first.word)) return {true, 0};
    for (int depth = 0; current_.kind != token_kind::line_end && (depth > 0 || current_.word == "("_n); advance())
      depth += (current_.word == "("_n) - (current_.word == ")"_n);
    if (const char* text = platform_macro_text(first.word)) return from_text(text);
    const bool is_visible = macros_.has_constants[family_of(to_string(stream_.spell(first, files_)))];
    return is_visible ? from_literal(standard_constant(first.word)) : condition_value{};
  }

  // defined: "defined" name | "defined" "(" name ")"
  constexpr condition_value defined() {
    advance(false);
    const bool parenthesized = current_.word == "("_n;
    if (parenthesized) advance(false);
    if (current_.kind == token_kind::line_end) return {!(malformed_ = true)};
    const condition_value result = is_defined(current_, stream_.spell(current_, files_), macros_);
    advance();
    if (parenthesized) expect(")"_n);
    return result;
  }

  /// Every integer has 64 bits here, so 0xFFFFFFFF is signed.
  static constexpr condition_value from_number(spelling text) {
    condition_value result = from_literal(read_number(text));
    result.is_unsigned = result.number < 0 || to_string(text).find_first_of("uU") != std::string::npos;
    return result;
  }

  static constexpr condition_value from_text(std::string_view digits) {
    condition_value result{!digits.empty()};
    for (const char digit : digits) result = {result.known && is_digit(digit), result.number * 10 + (digit - '0')};
    return result;
  }

  static constexpr condition_value from_literal(literal value) {
    using enum literal_type;
    return {value.type >= signed_int && value.type <= unsigned_long_long, static_cast<std::int64_t>(value.bits),
            value.type == unsigned_int || value.type == unsigned_long || value.type == unsigned_long_long};
  }

  static constexpr int depth_limit = 64;

  token_input input_;
  macro_table& macros_;
  const token_stream& stream_;
  source_files files_;
  token current_{};
  bool malformed_ = false;
  int depth_ = 0;
};

}  // namespace sheen::generator
