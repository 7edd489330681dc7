// Range analysis. A walk through a function gives each integer of up to 32 bits, and each condition, an interval.
// A branch narrows them for as long as it lasts. Nothing is assumed of arithmetic that could wrap around, even where
// C++ forbids that, because memory safety rests on the answers.
#pragma once

#include <bit>
#include <climits>
#include <cstdint>

#include <sheen/generator/ir/narrowing.hpp>
#include <sheen/generator/passes/loops.hpp>

namespace sheen::generator::passes {

/// With a sign. A condition is 0 or 1.
struct range {
  std::int64_t low = INT_MIN, high = INT_MAX;
  bool is_exact = false;  ///< It is a sum or a product that does not wrap around.
  bool is_known = false;
};

/// `a code b`, of integers. Any other condition is `a`, with `equal` if it holds and else `not_equal`.
struct fact {
  opcode code;
  value a, b;
  bool is_signed;
  bool is_checked;         ///< It is known from a check, and so is false in a shader that runs on after a failure.
  bool is_proved = false;  ///< It follows from the others.
};

/// A `select`, a `guard`, or a result of an `if_`.
struct choice {
  value condition{}, first{}, second{};
};

class ranges {
 public:
  constexpr explicit ranges(ir::kernel& code) : code_(code), at_(code.at) {}

  constexpr const range& operator[](value each) {
    if (!ranges_[each].is_known) evaluate(each);
    return ranges_[each];
  }

  /// Call it where the value is made, so that the facts there count.
  constexpr void evaluate(value each) {
    const ir::instruction& it = at_[each];
    range found = type_ranges[it.of < ir::int32 ? static_cast<int>(it.of) : 0];
    if (it.of == ir::boolean) {
      found = of_condition(it);
    } else if (it.of <= ir::int32) {
      const range exact = of_integer(each);
      const bool is_sum = it.code == opcode::add || it.code == opcode::multiply;
      if (exact.low >= found.low && exact.high <= found.high)
        found = {exact.low, exact.high, true};
      else if (it.is_natural && is_sum && exact.low >= 0)
        found = {exact.low, INT_MAX, true};
      if (it.is_natural && found.low < 0) found.low = 0;
    }
    found.is_known = true;
    ranges_[each] = found;
  }

  /// What `go_back` takes.
  struct state {
    int facts, changes;
  };
  [[nodiscard]] constexpr state now() const { return {facts.size(), changes_.size()}; }
  constexpr void go_back(state earlier) {
    facts.truncate(earlier.facts);
    while (changes_.size() > earlier.changes) {
      const change undone = changes_.pop();
      ranges_[undone.which] = undone.before;
    }
  }

  constexpr void narrow(value each, std::int64_t low, std::int64_t high) {
    const range before = (*this)[each];
    if (at_[each].is_constant || (low <= before.low && high >= before.high)) return;
    changes_.push({each, before});
    // Code that cannot run may find an empty interval, and any answer serves there.
    ranges_[each].low = least(most(before.low, low), before.high);
    ranges_[each].high = most(least(before.high, high), ranges_[each].low);
    // See equal_arguments.hpp.
    const bool has_changed = ranges_[each].low != before.low || ranges_[each].high != before.high;
    for (int i = 0; has_changed && at_[each].code == opcode::argument && i < facts.size(); ++i) {
      const fact it = facts[i];
      if (it.code == opcode::equal && it.b && !it.is_checked && (it.a == each || it.b == each))
        narrow(it.a == each ? it.b : it.a, low, high);
    }
  }

  constexpr void assume(value condition, bool holds, bool is_checked = false) {
    const ir::instruction& it = at_[condition];
    if (!is_checked) narrow(condition, holds, holds);
    if (it.code == opcode::logical_not) return assume(it.a, !holds, is_checked);
    if (it.code == (holds ? opcode::bit_and : opcode::bit_or))
      return assume(it.a, holds, is_checked), assume(it.b, holds, is_checked);
    // What `&&` and `||` leave.
    if (const choice arms = choice_of(condition); arms.condition) {
      const bool is_first = at_[arms.second].is_constant && (at_[arms.second].bits != 0) != holds;
      if (!is_first && !(at_[arms.first].is_constant && (at_[arms.first].bits != 0) != holds)) return;
      assume(arms.condition, is_first, is_checked);
      return assume(is_first ? arms.first : arms.second, holds, is_checked);
    }
    fact made = fact_of(condition, holds);
    made.is_checked = is_checked;
    assume(made);
  }

  constexpr void assume(const fact& it) {
    facts.push(it);
    if (!it.b || at_[it.a].of != ir::int32) return;
    is_compared[it.a] = is_compared[it.b] = true;
    if (it.is_checked) return;
    if (it.code < opcode::less && at_[it.b].is_constant) assume_arm(it);
    const range a = (*this)[it.a], b = (*this)[it.b];
    if (it.code == opcode::not_equal) {
      if (b.low == b.high) narrow(it.a, a.low + (a.low == b.low), a.high - (a.high == b.low));
    } else if (it.code == opcode::equal) {
      narrow(it.a, b.low, b.high);
      narrow(it.b, a.low, a.high);
    } else if (it.is_signed || b.low >= 0) {
      const int gap = it.code == opcode::less ? 1 : 0;
      narrow(it.a, it.is_signed ? a.low : 0, b.high - gap);
      narrow(it.b, ranges_[it.a].low + gap, b.high);
    }
  }

  /// Its code is never `greater` or `greater_equal`.
  [[nodiscard]] constexpr fact fact_of(value condition, bool holds) const {
    const ir::instruction& it = at_[condition];
    const ir::type of = at_[it.a].of;
    if (it.code < opcode::equal || it.code > opcode::greater_equal || (of != ir::int32 && of != ir::int64))
      return {holds ? opcode::equal : opcode::not_equal, condition, {}, false, false};
    const opcode code = holds ? it.code : negated(it.code);
    const bool swaps = code >= opcode::greater || (code < opcode::less && at_[it.a].is_constant);
    return swaps ? fact{mirrored(code), it.b, it.a, it.is_signed, false} : fact{code, it.a, it.b, it.is_signed, false};
  }

  [[nodiscard]] constexpr choice choice_of(value each) const {
    const ir::instruction& it = at_[each];
    if (it.code == opcode::select || it.code == opcode::guard) return {it.a, it.b, it.c};
    if (it.code != opcode::result || at_[it.region].code != opcode::if_ || !middles[it.region]) return {};
    const value first = yielded_before(code_, middles[it.region], each);
    const value second = yielded_before(code_, at_[it.region].region, each);
    return first && second ? choice{at_[it.region].a, first, second} : choice{};
  }

  list<fact> facts;
  zeroed<bool> is_compared;
  zeroed<value> middles;  ///< The `else_` of each `if_` that the walk has passed.

 private:
  static constexpr range type_ranges[] = {{}, {0, 1}, {-128, 127}, {0, 255}, {-32768, 32767}, {0, 65535}};
  static constexpr range unknown{std::int64_t{INT_MIN} - 1, std::int64_t{INT_MAX} + 1};
  static constexpr int largest_subgroup = 128, table_entry_limit = 256;

  struct change {
    value which;
    range before;
  };

  static constexpr std::int64_t least(std::int64_t a, std::int64_t b) { return b < a ? b : a; }
  static constexpr std::int64_t most(std::int64_t a, std::int64_t b) { return a < b ? b : a; }

  /// A choice between two constants tells its condition, as does the object that a chosen pointer is to.
  constexpr void assume_arm(const fact& it) {
    const choice arms = choice_of(it.a);
    if (!at_[arms.first].is_constant || !at_[arms.second].is_constant || arms.first == arms.second) return;
    if (it.b == arms.first || it.b == arms.second)
      assume(arms.condition, (it.b == arms.first) == (it.code == opcode::equal));
  }

  constexpr range of_condition(const ir::instruction& it) {
    if (it.is_constant) return {static_cast<std::int64_t>(it.bits), static_cast<std::int64_t>(it.bits)};
    if (it.code < opcode::logical_not || it.code > opcode::greater_equal || at_[it.a].of > ir::int32) return {0, 1};
    const range a = (*this)[it.a];
    if (it.code == opcode::logical_not) return {1 - a.high, 1 - a.low};
    const range b = (*this)[it.b];
    if (it.code == opcode::bit_and) return {a.low & b.low, a.high & b.high};
    if (it.code == opcode::bit_or) return {a.low | b.low, a.high | b.high};
    if (it.code == opcode::not_equal) return {a.high < b.low || b.high < a.low, 1};
    if (it.code < opcode::less || (!it.is_signed && (a.low < 0 || b.low < 0))) return {0, 1};
    const int gap = it.code == opcode::less || it.code == opcode::greater ? 1 : 0;
    return {it.code < opcode::greater ? a.high + gap <= b.low : b.high + gap <= a.low, 1};
  }

  /// As a number that has not wrapped around.
  constexpr range of_integer(value each) {
    const ir::instruction& it = at_[each];
    switch (it.code) {
      case opcode::constant: return {signed_bits(it), signed_bits(it)};
      case opcode::argument: return it.scale > 0 ? range{0, it.scale} : unknown;
      case opcode::built_in: return of_built_in(ir::built_in(it.bits));
      case opcode::negate: return {-(*this)[it.a].high, -(*this)[it.a].low};
      case opcode::convert: return at_[it.a].of <= ir::int32 ? (*this)[it.a] : unknown;
      case opcode::select:
      case opcode::guard:
      case opcode::result: return of_choice(choice_of(each), it.code == opcode::guard);
      case opcode::math:
        if (math_function(it.bits) == math_function::bit_count) return {0, 32};
        return math_function(it.bits) < math_function::bit_count ? range{-1, 31} : unknown;
      case opcode::read: return code_.object_of(it.a).kind == ir::space::table ? of_table(it) : unknown;
      default: return it.code >= opcode::add && it.code <= opcode::bit_xor ? of_operator(it) : unknown;
    }
  }

  [[nodiscard]] constexpr range of_built_in(ir::built_in which) const {
    const int threads = code_.threads.size();
    switch (which) {
      case ir::built_in::local_index:
      case ir::built_in::subgroup: return {0, threads - 1};
      case ir::built_in::lane: return {0, largest_subgroup - 1};
      case ir::built_in::subgroup_size: return {1, largest_subgroup};
      case ir::built_in::subgroup_count: return {1, threads};
      case ir::built_in::element_index:
      case ir::built_in::coordinate: return {0, static_cast<std::int64_t>(kernel_abi::element_count_limit)};
      default: return unknown;
    }
  }

  constexpr range of_choice(const choice& arms, bool is_guard) {
    if (!arms.condition) return unknown;
    const ir::instruction& test = at_[arms.condition];
    const auto of_arm = [&](value arm, bool holds) {
      if (at_[arm].is_constant || (!is_guard && test.a != arm && test.b != arm)) return (*this)[arm];
      const state before = now();
      assume(arms.condition, holds);
      const range found = (*this)[arm];
      return go_back(before), found;
    };
    const range a = of_arm(arms.first, true), b = of_arm(arms.second, false);
    return {least(a.low, b.low), most(a.high, b.high)};
  }

  constexpr range of_operator(const ir::instruction& it) {
    const range a = (*this)[it.a], b = (*this)[it.b];
    const bool is_count = b.low == b.high && b.low >= 0 && b.low < 32;
    switch (it.code) {
      case opcode::add: return {a.low + b.low, a.high + b.high};
      case opcode::subtract: return {a.low - b.high, a.high - b.low};
      case opcode::multiply: return product(a, b);
      case opcode::shift_left:
        return is_count ? product(a, {std::int64_t{1} << b.low, std::int64_t{1} << b.low}) : unknown;
      case opcode::shift_right:
        if (!is_count) return a.low >= 0 && b.low >= 0 && b.high < 32 ? range{0, a.high} : unknown;
        return it.is_signed || a.low >= 0 ? range{a.low >> b.low, a.high >> b.low} : range{0, 0xFFFFFFFF >> b.low};
      case opcode::divide:
        if (b.low < 1) return unknown;
        if (a.low >= 0) return {a.low / b.high, a.high / b.low};
        return it.is_signed ? range{a.low / b.low, most(a.high, 0) / b.low} : range{0, 0xFFFFFFFF / b.low};
      case opcode::remainder:
        if (b.low < 1) return unknown;
        return {it.is_signed && a.low < 0 ? 1 - b.high : 0, a.low >= 0 ? least(a.high, b.high - 1) : b.high - 1};
      case opcode::bit_and:
        if (a.low < 0 && b.low < 0) return unknown;
        return {0, least(a.low < 0 ? INT_MAX : a.high, b.low < 0 ? INT_MAX : b.high)};
      default:
        if (a.low < 0 || b.low < 0) return unknown;
        return {it.code == opcode::bit_or ? most(a.low, b.low) : 0,
                (std::int64_t{1} << std::bit_width(static_cast<std::uint64_t>(a.high | b.high))) - 1};
    }
  }

  static constexpr range product(const range& a, const range& b) {
    const std::int64_t p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    return {least(least(p, q), least(r, s)), most(most(p, q), most(r, s))};
  }

  /// Of all the entries that the read can reach.
  [[nodiscard]] constexpr range of_table(const ir::instruction& it) const {
    const ir::memory_object& table = code_.object_of(it.a);
    const int size = ir::size_of(it.of);
    const auto offset = static_cast<std::int64_t>(it.bits);
    if (!it.b || it.scale % size != 0 || offset % size != 0 || table.size / it.scale > table_entry_limit)
      return unknown;
    range found{INT_MAX, INT_MIN};
    for (std::int64_t byte = ((offset % it.scale) + it.scale) % it.scale; byte + size <= table.size; byte += it.scale) {
      const std::uint32_t bits = code_.data[table.number + (byte / 4)] >> (byte % 4 * 8);
      const auto entry = static_cast<std::int64_t>(wrapped(bits, ir::format_of(it.of, true)));
      found = {least(found.low, entry), most(found.high, entry)};
    }
    return found.low <= found.high ? found : unknown;
  }

  ir::kernel& code_;
  items_of<ir::instruction>& at_;
  zeroed<range> ranges_;
  list<change> changes_;
};

}  // namespace sheen::generator::passes
