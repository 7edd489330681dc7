// Runs the IR for one invocation, as instruction.hpp describes it. Tests compare a kernel with itself after a pass.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include <sheen/generator/ir/narrowing.hpp>
#include <sheen/generator/ir/spellings.hpp>

namespace sheen::generator::ir {

class interpreter {
 public:
  /// The bits of each scalar, as a constant has them.
  using scalars = std::vector<std::uint64_t>;

  explicit interpreter(const kernel& code) : code_(code), at_(code.at) {}

  /// Throws `std::out_of_range` for an access outside its object, and `std::domain_error` for what has no result.
  scalars call(const function& it, const scalars& given) {
    for (std::size_t i = 0; i < given.size(); ++i) values_[code_.operands[it.parameters + i]] = {given[i]};
    for (value each = at_[it.self].next; each != it.last;) each = run(each);
    return operands_of(at_[it.last]);
  }

  std::map<std::pair<space, int>, std::vector<std::byte>> memory;  ///< By an object's kind and number.
  std::map<built_in, std::uint32_t> built_ins;
  std::vector<std::uint32_t> arguments;
  scalars failed_checks;
  std::vector<scalars> messages;

 private:
  /// Gives the next instruction.
  value run(value each) {
    const instruction& it = at_[each];
    const auto after = [&](value opener) { return at_[at_[opener].region].next; };
    switch (it.code) {
      case opcode::if_: return get(it.a) != 0 ? it.next : at_[divider_of(each)].next;
      case opcode::else_:
      case opcode::break_: return after(it.region);
      case opcode::break_unless: return get(it.a) != 0 ? it.next : after(it.region);
      case opcode::continue_: return at_[divider_of(it.region)].next;
      case opcode::end:
        return at_[it.region].code == opcode::loop && (!it.a || get(it.a) != 0) ? at_[it.region].next : it.next;
      case opcode::yield: yielded_[it.a] = get(it.b); break;
      case opcode::result:
      case opcode::carried: values_[each] = {yielded_[each]}; break;
      case opcode::store: variable(it) = get(it.c); break;
      case opcode::load: values_[each] = {variable(it)}; break;
      case opcode::read: values_[each] = read(it, it.of); break;
      case opcode::write: write(it, at_[it.c].of, all_of(it.c)); break;
      case opcode::atomic: values_[each] = {update(it)}; break;
      case opcode::call: values_[each] = call(code_.function_of(it.a), operands_of(it)); break;
      case opcode::construct: values_[each] = operands_of(it); break;
      case opcode::copy: values_[each] = all_of(it.a); break;
      case opcode::bit_cast: values_[each] = cast(it); break;
      case opcode::print: messages.push_back(operands_of(it)); break;
      case opcode::check:
        if (get(it.a) == 0) failed_checks.push_back(it.bits);
        break;
      default:
        if (it.of != none) values_[each] = {compute(it) & (it.of >= int64 ? ~std::uint64_t{0} : 0xFFFFFFFF)};
    }
    return it.next;
  }

  /// Its `else_` or `step`, or else its end.
  [[nodiscard]] value divider_of(value opener) const {
    value each = opener;
    while (at_[each].region != opener || at_[each].code < opcode::else_ || at_[each].code > opcode::end)
      each = at_[each].next;
    return each;
  }

  scalars all_of(value each) {
    const instruction& it = at_[each];
    if (it.code == opcode::argument) return {arguments.at(it.bits)};
    if (it.code == opcode::built_in) return {built_ins[static_cast<built_in>(it.bits)]};
    return it.is_constant ? scalars{it.bits} : values_.at(each);
  }

  std::uint64_t get(value each) { return each ? all_of(each).at(0) : 0; }

  scalars operands_of(const instruction& it) {
    scalars found;
    for (int i = it.operands; code_.operands[i]; ++i) found.push_back(get(code_.operands[i]));
    return found;
  }

  std::uint64_t& variable(const instruction& it) {
    const instruction& named = at_[it.a];
    if (named.code == opcode::element) return variables_[{named.a, named.bits}];
    if (it.b && get(it.b) >= named.bits) throw std::out_of_range("an index is outside its variable");
    return variables_[{it.a, get(it.b)}];
  }

  std::span<std::byte> bytes_at(const instruction& it, int size) {
    const memory_object& object = code_.object_of(it.a);
    std::vector<std::byte>& bytes = memory[{object.kind, object.number}];
    const std::size_t first = static_cast<std::uint32_t>((get(it.b) * it.scale) + it.bits);
    if (first + size > bytes.size()) throw std::out_of_range("an access is outside its object");
    return std::span(bytes).subspan(first, size);
  }

  static int width_of(type of) { return of == int32x4 ? 4 : of == int32x2 ? 2 : 1; }

  scalars read(const instruction& it, type of) {
    const std::span<const std::byte> bytes = bytes_at(it, size_of(of));
    scalars found(width_of(of));
    const std::size_t size = bytes.size() / found.size();
    for (std::size_t i = 0; i < found.size(); ++i) std::memcpy(&found[i], &bytes[i * size], size);
    if (is_narrow(of)) found[0] = wrapped(found[0], format_of(of, false)) & 0xFFFFFFFF;
    return found;
  }

  void write(const instruction& it, type of, const scalars& given) {
    const std::span<std::byte> bytes = bytes_at(it, size_of(of));
    const std::size_t size = bytes.size() / given.size();
    for (std::size_t i = 0; i < given.size(); ++i) std::memcpy(&bytes[i * size], &given[i], size);
  }

  std::uint64_t update(const instruction& it) {
    using enum atomic_operation;
    const type of = it.c ? at_[it.c].of : it.of;
    const std::uint64_t old = read(it, of)[0];
    const std::uint64_t given = get(it.c);
    const auto combined = [&](opcode code) { return apply(code, old, given, format_of(of, it.is_signed)); };
    constexpr opcode arithmetic[] = {opcode::add, opcode::subtract, opcode::bit_and, opcode::bit_or, opcode::bit_xor};
    const bool keeps = it.update == load || (it.update == compare_exchange && old != operands_of(it).at(0)) ||
                       (it.update >= min && combined(it.update == min ? opcode::less : opcode::greater) != 0);
    const bool computes = it.update >= add && it.update <= bit_xor;
    if (!keeps)
      write(it, of, {computes ? combined(arithmetic[static_cast<int>(it.update) - static_cast<int>(add)]) : given});
    return old;
  }

  scalars cast(const instruction& it) {
    const scalars given = all_of(it.a);
    if (it.of == int32x2) return {given[0] & 0xFFFFFFFF, given[0] >> 32};
    return {given.size() == 2 ? given[0] | given[1] << 32 : given[0]};
  }

  static std::uint64_t extended(std::uint64_t bits, const number_format& format) {
    return format.is_float || format.is_boolean ? bits : wrapped(bits, format);
  }

  static std::uint64_t known(folded result) {
    return result.known ? result.bits : throw std::domain_error("an operation has no certain result");
  }

  static std::uint64_t apply(opcode code, std::uint64_t a, std::uint64_t b, const number_format& format) {
    return known(fold(operation(code), extended(a, format), extended(b, format), format));
  }

  std::uint64_t compute(const instruction& it) {
    const number_format source = format_of(at_[it.a].of, it.is_signed);
    switch (it.code) {
      case opcode::select:
      case opcode::guard: return get(get(it.a) != 0 ? it.b : it.c);
      case opcode::extract: return all_of(it.a).at(it.bits);
      case opcode::convert:
        return known(fold_conversion(extended(get(it.a), source), source, format_of(it.of, it.is_signed)));
      case opcode::math:
        if (math_function(it.bits) == math_function::bit_field) return get(it.a) >> get(it.b) & ((1U << get(it.c)) - 1);
        return math(static_cast<math_function>(it.bits), get(it.a), get(it.b), source);
      default:
        if (it.code > opcode::greater_equal) throw std::domain_error(spelling(it.code) + " needs a whole device");
        return apply(it.code, get(it.a), get(it.b), source);
    }
  }

  static std::uint64_t math(math_function which, std::uint64_t a, std::uint64_t b, const number_format& format) {
    using enum math_function;
    const auto x = static_cast<std::int32_t>(a), y = static_cast<std::int32_t>(b);
    switch (which) {
      case fabs: return float_bits(std::fabs(float_value(a, format)), format);
      case sqrt: return float_bits(std::sqrt(float_value(a, format)), format);
      case floor: return float_bits(std::floor(float_value(a, format)), format);
      case ceil: return float_bits(std::ceil(float_value(a, format)), format);
      case trunc: return float_bits(std::trunc(float_value(a, format)), format);
      case rint: return float_bits(std::rint(float_value(a, format)), format);
      case highest_bit: return std::bit_width(a) - 1;
      case lowest_bit: return a != 0 ? std::countr_zero(a) : -1;
      case bit_count: return std::popcount(a);
      case multiply_high: return a * b >> 32;
      case abs: return x < 0 ? -a : a;
      case signed_min: return std::min(x, y);
      case signed_max: return std::max(x, y);
      case unsigned_min: return std::min(a, b);
      default: throw std::domain_error("the result of this function is the device's own");
    }
  }

  const kernel& code_;
  const items_of<instruction>& at_;
  std::map<value, scalars> values_;
  std::map<value, std::uint64_t> yielded_;
  std::map<std::pair<value, std::uint64_t>, std::uint64_t> variables_;
};

}  // namespace sheen::generator::ir
