#include "number.hpp"

#include <cstdint>
#include <format>

namespace random_programs {
namespace {

number undefined(scalar type) { return {type, NAN}; }

std::uint64_t bits_of(bound integer) {
  return integer < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(integer))
                     : static_cast<std::uint64_t>(integer);
}

number wrapped(std::uint64_t bits, scalar type) {
  const facts range = any_value(type);
  const bound period = range.high - range.low + 1;
  const bound rest = std::fmod(static_cast<bound>(bits), period);
  return {type, rest > range.high ? rest - period : rest};
}

number moderate(scalar type, bound value) {
  const bound size = std::abs(value);
  return size == 0 || (size > 0x1p-40 && size < 0x1p100) ? number{type, value} : undefined(type);
}

bool fits(bound integer, scalar type) { return facts{type, integer, integer}.lies_within(any_value(type)); }

template <class T> T computed_as(T a, char symbol, T b) {
  return symbol == '+' ? a + b : symbol == '-' ? a - b : a * b;
}

number shifted(const number& left, bool goes_left, const number& count) {
  const scalar type = promoted(left.type);
  if (count.value < 0 || count.value >= promoted_width(type)) return undefined(type);
  const int places = static_cast<int>(count.value);
  return goes_left ? wrapped(bits_of(left.value) << places, type)
                   : number{type, std::floor(std::ldexp(left.value, -places))};
}

}  // namespace

number convert(const number& from, scalar to) {
  if (!from.is_defined()) return undefined(to);
  if (to == scalar::boolean) return {to, from.value != 0 ? 1.0L : 0.0L};
  if (to == scalar::f32) return moderate(to, static_cast<float>(from.value));
  if (to == scalar::f64) return moderate(to, static_cast<double>(from.value));
  if (!is_float(from.type)) return wrapped(bits_of(from.value), to);
  const bound whole = std::trunc(from.value);
  return fits(whole, to) ? wrapped(bits_of(whole), to) : undefined(to);
}

number compute(const number& left, const std::string& symbol, const number& right) {
  const scalar type = common(left.type, right.type);
  const bound a = convert(left, type).value;
  const bound b = convert(right, type).value;
  const char sign = symbol[0];
  const bool takes_floats = sign == '+' || sign == '-' || sign == '*';
  if (std::isnan(a) || std::isnan(b) || (is_float(type) && !takes_floats)) return undefined(type);
  if (type == scalar::f32) return moderate(type, computed_as<float>(a, sign, b));
  if (type == scalar::f64) return moderate(type, computed_as<double>(a, sign, b));
  if (sign == '<' || sign == '>') return shifted(left, sign == '<', right);
  if (takes_floats && wraps(type)) return wrapped(computed_as(bits_of(a), sign, bits_of(b)), type);
  const bound exact = takes_floats ? computed_as(a, sign, b) : (a - std::fmod(a, b)) / b;
  return fits(exact, type) ? wrapped(bits_of(exact), type) : undefined(type);
}

bool compare(const number& left, const std::string& symbol, const number& right) {
  const scalar type = common(left.type, right.type);
  const bound a = convert(left, type).value;
  const bound b = convert(right, type).value;
  if (symbol == "!=") return a != b;
  return a == b ? symbol.ends_with('=') : (a < b) == symbol.starts_with('<');
}

node spelling(const number& constant) {
  const auto [type, value] = constant;
  node made{.pattern = {}, .known = {type, value, value}};
  if (type == scalar::boolean) {
    made.pattern = value != 0 ? "true" : "false";
  } else if (is_float(type)) {
    made.pattern = type == scalar::f32 ? std::format("{:#}f", static_cast<float>(value))
                                       : std::format("{:#}", static_cast<double>(value));
  } else if (value < 0 && value == any_value(type).low) {
    made.pattern = std::format("{}({:#x})", name_of(type), bits_of(value));
  } else if (type < scalar::i32) {
    made.pattern = std::format("{}({:.0f})", name_of(type), value);
  } else {
    const char* suffix = type == scalar::u32 ? "u" : type == scalar::i64 ? "L" : type == scalar::u64 ? "uL" : "";
    made.pattern = std::format("{:.0f}{}", value, suffix);
  }
  if (made.pattern.starts_with('-')) made.binds = binding::prefix;
  return made;
}

}  // namespace random_programs
