#include "operators.hpp"

#include <format>
#include <map>
#include <utility>

namespace random_programs {
namespace {

binding binding_of(const std::string& symbol) {
  using enum binding;
  static const std::map<std::string, binding> table{
      {"*", product},  {"/", product},  {"%", product},   {"+", sum},       {"-", sum},          {"<<", shift},
      {">>", shift},   {"&", bit_and},  {"^", bit_xor},   {"|", bit_or},    {"==", equality},    {"!=", equality},
      {"<", relation}, {">", relation}, {"<=", relation}, {">=", relation}, {"&&", logical_and}, {"||", logical_or}};
  return table.at(symbol);
}

node infix(node left, const std::string& symbol, node right, facts known) {
  const binding binds = binding_of(symbol);
  const auto tighter = static_cast<binding>(static_cast<int>(binds) + 1);
  return value("$ " + symbol + " $", {operand(std::move(left), binds), operand(std::move(right), tighter)}, known,
               binds);
}

/// The number stays as it is when the program shrinks.
node with_number(node left, const std::string& symbol, long number, facts known) {
  return infix(std::move(left), symbol, {std::to_string(number)}, known);
}

node pinned(node guard) {
  guard.role = node_role::fixed;
  return guard;
}

/// At most 2^15 in magnitude.
node narrowed(dice& roll, node from) {
  const scalar type = promoted(from.known.type);
  const bound sign = from.known.low < 0 ? -1 : 0;
  switch (roll.below(from.known.type >= scalar::i32 ? 4 : 3)) {
    case 0: return with_number(std::move(from), "%", 1000, {type, sign * 999, 999});
    case 1: return with_number(std::move(from), "&", 32767, {type, 0, 32767});
    case 2: return cast(roll, scalar::i16, std::move(from));
    default: return with_number(std::move(from), ">>", promoted_width(type) - 15, {type, sign * 32767, 32767});
  }
}

/// Adding 1 leaves no bit below 2^-53.
node coarsened(node from) {
  facts known = any_value(from.known.type);
  known.grain = -53;
  return with_number(std::move(from), "+", 1, known);
}

/// The exact range of a sum, difference or product in the operands' common type.
facts exact_range(const facts& left, char symbol, const facts& right) {
  const scalar type = common(left.type, right.type);
  const facts a = converted(left, type);
  const facts b = converted(right, type);
  if (symbol == '+') return {type, a.low + b.low, a.high + b.high};
  if (symbol == '-') return {type, a.low - b.high, a.high - b.low};
  const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {type, low, high};
}

bool may_overflow(const facts& range) { return !wraps(range.type) && !range.lies_within(any_value(range.type)); }

node float_arithmetic(node left, const std::string& symbol, node right) {
  while (symbol == "*" && left.known.grain + right.known.grain < finest_grain) {
    node& finer = left.known.grain < right.known.grain ? left : right;
    finer = coarsened(finer);
  }
  facts known = any_value(common(left.known.type, right.known.type));
  known.grain = symbol == "*" ? left.known.grain + right.known.grain : std::min(left.known.grain, right.known.grain);
  return infix(std::move(left), symbol, std::move(right), known);
}

node arithmetic(dice& roll, node left, const std::string& symbol, node right) {
  if (is_float(common(left.known.type, right.known.type)))
    return float_arithmetic(std::move(left), symbol, std::move(right));
  while (may_overflow(exact_range(left.known, symbol[0], right.known))) {
    node& larger = left.known.magnitude() > right.known.magnitude() ? left : right;
    larger = narrowed(roll, larger);
  }
  const facts range = exact_range(left.known, symbol[0], right.known);
  return infix(std::move(left), symbol, std::move(right), converted(range, range.type));
}

node nonzero(node divisor) {
  if (divisor.known.low > 0 || divisor.known.high < 0) return divisor;
  const scalar type = promoted(divisor.known.type);
  return pinned(with_number(std::move(divisor), "|", 1, any_value(type)));
}

bool may_be_lowest(const facts& known, scalar type) { return !wraps(type) && known.low == any_value(type).low; }

node division(node left, const std::string& symbol, node right) {
  const scalar type = common(left.known.type, right.known.type);
  if (may_be_lowest(left.known, type) && right.known.low < 0)
    left = with_number(left, ">>", 1, {type, left.known.low / 2, std::max<bound>(left.known.high, 0)});
  const bound most = converted(left.known, type).magnitude();
  return infix(std::move(left), symbol, nonzero(std::move(right)),
               converted({type, wraps(type) ? 0 : -most, most}, type));
}

node shift_count(scalar shifted, node count) {
  const facts allowed{promoted(count.known.type), 0, bound(promoted_width(shifted) - 1)};
  if (count.known.lies_within(allowed)) return count;
  return with_number(std::move(count), "&", promoted_width(shifted) - 1, allowed);
}

node bitwise(node left, const std::string& symbol, node right) {
  const scalar type = common(left.known.type, right.known.type);
  const bound span =
      std::exp2(std::floor(std::log2(std::max({left.known.magnitude(), right.known.magnitude(), 1.0L}))) + 1);
  const facts range{type, left.known.low < 0 || right.known.low < 0 ? -span : 0, span - 1};
  return infix(std::move(left), symbol, std::move(right), converted(range, type));
}

/// The right side of a compound assignment to an integer, which cannot be narrowed itself.
node update_operand(dice& roll, const facts& target, const std::string& symbol, node from) {
  if (binding_of(symbol) == binding::shift) return shift_count(target.type, std::move(from));
  if (symbol == "/" || symbol == "%") {
    const bool may_be_minus_one = may_be_lowest(target, common(target.type, from.known.type)) && from.known.low < 0;
    return nonzero(may_be_minus_one ? cast(roll, scalar::u16, from) : from);
  }
  if (binding_of(symbol) < binding::sum || !may_overflow(exact_range(target, symbol[0], from.known))) return from;
  return cast(roll, target.type == scalar::i64 ? scalar::u64 : scalar::u32, std::move(from));
}

node float_literal(dice& roll, scalar type) {
  const std::string digits =
      roll.pick({"0.0", "1.0", "0.5", "0.1", "2.5", "3.", "1e3", "7.25e-2", "16777217.0", "0x1.8p4", "1e30"});
  return value(digits + (type == scalar::f32 ? "f" : ""), {},
               {type, -HUGE_VALL, HUGE_VALL, type == scalar::f32 ? -27 : -56});
}

}  // namespace

node literal(dice& roll, scalar type) {
  if (is_float(type)) return float_literal(roll, type);
  const auto most = static_cast<std::uint64_t>(kept_by(type).high);
  const std::uint64_t any = roll.bits();
  const std::uint64_t number =
      std::min(most, roll.pick({any % 4, any % 10, any % 40, any % 300, any & most, most, most / 2 + 1}));
  const facts known{type, bound(number), bound(number)};
  if (type == scalar::boolean) return value(number ? "true" : "false", {}, known);
  const std::string digits = number > 300 && roll.one_in(2) ? std::format("0x{:x}", number) : std::to_string(number);
  if (type < scalar::i32) return value(name_of(type) + "(" + digits + ")", {}, known);
  const char* suffix = type == scalar::u32 ? "u" : type == scalar::i64 ? "L" : type == scalar::u64 ? "uL" : "";
  return value(digits + suffix, {}, known);
}

node storable(scalar type, node from) {
  if (is_float(type)) return from.known.grain < stored_grain ? coarsened(from) : from;
  if (!is_float(from.known.type) || type == scalar::boolean) return from;
  const facts range = kept_by(type);
  const facts known{from.known.type, range.low, range.high * 0.99L, from.known.grain};
  return value(std::format("within($, {:.1f}, {:.1f})", known.low, known.high), {std::move(from)}, known);
}

node cast(dice& roll, scalar type, node from) {
  if (!is_float(type)) from = storable(type, std::move(from));
  const facts known = converted(from.known, type);
  switch (roll.below(4)) {
    case 0: return value("static_cast<" + name_of(type) + ">($)", {std::move(from)}, known);
    case 1:
      return value("(" + name_of(type) + ")$", {operand(std::move(from), binding::prefix)}, known, binding::prefix);
    default: return value(name_of(type) + "($)", {std::move(from)}, known);
  }
}

node as_integer(dice& roll, node from) {
  using enum scalar;
  if (!is_float(from.known.type)) return from;
  return cast(roll, roll.pick({u8, i16, i32, u32, i64, u64}), std::move(from));
}

node binary(dice& roll, node left, const std::string& symbol, node right) {
  const binding binds = binding_of(symbol);
  if (binds == binding::sum || symbol == "*") return arithmetic(roll, std::move(left), symbol, std::move(right));
  if (binds <= binding::logical_and || binds == binding::equality || binds == binding::relation)
    return infix(std::move(left), symbol, std::move(right), any_value(scalar::boolean));
  if (const scalar type = common(left.known.type, right.known.type); symbol == "/" && is_float(type))
    return value("sized($)", {infix(std::move(left), symbol, std::move(right), {})}, any_value(type));
  left = as_integer(roll, std::move(left));
  right = as_integer(roll, std::move(right));
  if (binds == binding::product) return division(std::move(left), symbol, std::move(right));
  if (binds != binding::shift) return bitwise(std::move(left), symbol, std::move(right));
  const scalar type = promoted(left.known.type);
  const facts known =
      symbol == "<<" ? any_value(type) : facts{type, std::min(left.known.low, 0.0L), std::max(left.known.high, 0.0L)};
  return infix(std::move(left), symbol, shift_count(type, std::move(right)), known);
}

node unary(dice& roll, char symbol, node from) {
  if (symbol == '~') from = as_integer(roll, std::move(from));
  if (symbol == '-' && !is_float(from.known.type) && may_be_lowest(from.known, promoted(from.known.type)))
    from = narrowed(roll, std::move(from));
  facts known = converted(from.known, promoted(from.known.type));
  if (symbol == '-') known = converted({known.type, -known.high, -known.low, known.grain}, known.type);
  if (symbol == '~') known = converted({known.type, -known.high - 1, -known.low - 1}, known.type);
  if (symbol == '!') known = any_value(scalar::boolean);
  return value({symbol, '$'}, {operand(std::move(from), binding::postfix)}, known, binding::prefix);
}

node conditional(node test, node first, node second) {
  // Whether T and another narrow type are the same, and so need no promotion, depends on the instance.
  if (first.known.type != second.known.type && std::max(first.known.type, second.known.type) == scalar::generic)
    first = value("int($)", {first}, converted(first.known, scalar::i32));
  const scalar type =
      first.known.type == second.known.type ? first.known.type : common(first.known.type, second.known.type);
  const facts a = converted(first.known, type);
  const facts b = converted(second.known, type);
  return value("$ ? $ : $", {operand(std::move(test), binding::logical_or), std::move(first), std::move(second)},
               {type, std::min(a.low, b.low), std::max(a.high, b.high), std::min(a.grain, b.grain)},
               binding::assignment);
}

node assignment(dice& roll, node target, node from) {
  const facts known = any_value(target.known.type);
  const std::string symbol = is_float(known.type)
                                 ? roll.pick({"", "+", "-", "*"})
                                 : roll.pick({"", "", "", "+", "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"});
  const bool takes_any = symbol.empty() || (is_float(known.type) && symbol != "*");
  from = takes_any ? storable(known.type, std::move(from)) : as_integer(roll, std::move(from));
  if (!takes_any && !is_float(known.type)) from = update_operand(roll, known, symbol, std::move(from));
  return value("$ " + symbol + "= $", {operand(std::move(target), binding::prefix), std::move(from)}, known,
               binding::assignment);
}

node index_below(dice& roll, int count, node from) {
  from = as_integer(roll, std::move(from));
  if (from.known.lies_within({scalar::i32, 0, bound(count - 1)})) return from;
  const bool is_power_of_two = (count & (count - 1)) == 0;
  if (!is_power_of_two && from.known.low < 0)
    from = cast(roll, roll.pick({scalar::u8, scalar::u32, scalar::u64}), from);
  const facts known{promoted(from.known.type), 0, bound(count - 1)};
  return is_power_of_two ? with_number(from, "&", count - 1, known) : with_number(from, "%", count, known);
}

}  // namespace random_programs
