// Takes a check out of a counted loop that every trip would run it in. An index that only rises or only falls is within
// its bounds on all trips if it is on the first and the last, and does not wrap around between them.
#pragma once

#include <span>

#include <sheen/generator/ir/arithmetic.hpp>
#include <sheen/generator/passes/ranges.hpp>

namespace sheen::generator::passes {

struct assumption {
  value condition;
  bool holds;
};

/// A loop that runs until its test fails, and has no other way out.
struct counted_loop {
  value opener{};
  int depth = 0;  ///< The loops around it, and itself.
  counter_test test{};
  value marker{};            ///< The hoisted code stands before it.
  value is_empty{}, last{};  ///< Once there is some: whether there is no trip, and the number of the last.
};

class check_hoisting {
 public:
  constexpr check_hoisting(ir::kernel& code, ir::arithmetic& compute, ranges& known)
      : code_(code), compute_(compute), ranges_(known) {}

  /// Whether it follows from what was made before the loop.
  [[nodiscard]] constexpr bool is_invariant(const counted_loop& loop, value each, int depth = depth_limit) const {
    if (!each || at_[each].code < opcode::negate || (depths[each] != 0 && depths[each] <= loop.depth)) return true;
    const ir::instruction& it = at_[each];
    if (depth == 0 || it.code > opcode::bit_cast || it.code == opcode::guard) return false;
    if ((it.code == opcode::divide || it.code == opcode::remainder) &&
        !(at_[it.b].is_natural && at_[it.b].is_constant && at_[it.b].bits != 0))
      return false;
    return is_invariant(loop, it.a, depth - 1) && is_invariant(loop, it.b, depth - 1) &&
           is_invariant(loop, it.c, depth - 1);
  }

  /// Emits a condition before the loop that stands for `condition` on all the trips, where the assumptions hold. Gives
  /// none if there is no such condition.
  constexpr value hoist(counted_loop& loop, value condition, std::span<const assumption> around) {
    for (const assumption& each : around) {
      if (!is_invariant(loop, each.condition)) return {};
    }
    const ir::instruction& test = at_[condition];
    const bool is_fixed = is_invariant(loop, condition, 2 * depth_limit);
    if (!is_fixed && (test.code != opcode::less || test.is_signed || at_[test.a].of != ir::int32 ||
                      !is_invariant(loop, test.b) || ranges_[test.b].low < 0))
      return {};
    const bool is_even = !is_fixed && is_affine(loop, test.a, depth_limit);
    if (!is_fixed && !is_even && !is_monotone(loop, test.a, depth_limit)) return {};

    const ir::insertion before(code_, loop.marker);
    if (!loop.is_empty) count_trips(loop);
    value holds = is_even ? on_all_trips(loop, test.a, on_trip(loop, test.b, {})) : on_trip(loop, condition, {});
    if (!is_fixed && !is_even) holds = compute_.both(holds, on_trip(loop, condition, loop.last));
    for (const assumption& each : around) {
      const value copy = on_trip(loop, each.condition, {});
      holds = compute_.either(each.holds ? compute_.unary(opcode::logical_not, copy) : copy, holds);
    }
    return compute_.either(loop.is_empty, holds);
  }

  /// For each value that the walk has passed: one more than the loops around it.
  zeroed<int> depths;

 private:
  static constexpr int depth_limit = 8;

  [[nodiscard]] constexpr bool is_affine(const counted_loop& loop, value each, int depth) const {
    const ir::instruction& it = at_[each];
    if (is_invariant(loop, each)) return true;
    if (const counter steps = counter_of(code_, each); steps.step) return is_invariant(loop, steps.step);
    if (depth == 0 || it.code < opcode::add || it.code > opcode::multiply) return false;
    return is_affine(loop, it.a, depth - 1) && is_affine(loop, it.b, depth - 1) &&
           (it.code != opcode::multiply || is_invariant(loop, it.a) || is_invariant(loop, it.b));
  }

  /// As an index that is clamped at a border: it never turns back.
  [[nodiscard]] constexpr bool is_monotone(const counted_loop& loop, value each, int depth) const {
    const ir::instruction &it = at_[each], &test = at_[it.a];
    if (each == loop.test.counted)
      return loop.test.is_signed && loop.test.code != opcode::not_equal && loop.test.offset == 0;
    const bool is_clamp = it.code == opcode::select && test.code >= opcode::less &&
                          test.code <= opcode::greater_equal && test.is_signed &&
                          ((test.a == it.b && test.b == it.c) || (test.a == it.c && test.b == it.b));
    const bool is_exact = it.code >= opcode::add && it.code <= opcode::multiply && ranges_[each].is_exact;
    if (depth == 0 || (!is_clamp && !is_exact)) return false;
    const value a = is_clamp ? it.b : it.a, b = is_clamp ? it.c : it.b;
    return is_invariant(loop, a) ? is_monotone(loop, b, depth - 1)
                                 : is_invariant(loop, b) && is_monotone(loop, a, depth - 1);
  }

  /// A copy of an affine or invariant value, for the trip of this number. None is the first.
  constexpr value on_trip(const counted_loop& loop, value each, value trip) {
    const ir::instruction& it = at_[each];
    if (!each || it.code < opcode::negate || (depths[each] != 0 && depths[each] <= loop.depth)) return each;
    if (it.code == opcode::carried) {
      const value first = counter_of(code_, each).first;
      return trip ? compute_.add(first, compute_.multiply(slope(loop, each), trip)) : first;
    }
    const value a = on_trip(loop, it.a, trip), b = on_trip(loop, it.b, trip), c = on_trip(loop, it.c, trip);
    if (at_[a].of == ir::int32 && it.code >= opcode::add && it.code <= opcode::greater_equal)
      return compute_.binary(it.code, a, b, it.is_signed);
    const value made = code_.clone(each);
    at_[made].a = a;
    at_[made].b = b;
    at_[made].c = c;
    at_[made].is_natural = false;
    at_[made].named = {};
    return made;
  }

  /// What each trip adds to an affine value.
  constexpr value slope(const counted_loop& loop, value each) {
    const ir::instruction& it = at_[each];
    if (is_invariant(loop, each)) return code_.number(0);
    if (const counter steps = counter_of(code_, each); steps.step) {
      const value step = on_trip(loop, steps.step, {});
      return steps.subtracts ? compute_.unary(opcode::negate, step) : step;
    }
    const bool scales_second = it.code == opcode::multiply && is_invariant(loop, it.a);
    const value a = scales_second ? on_trip(loop, it.a, {}) : slope(loop, it.a);
    return compute_.binary(it.code, a,
                           it.code == opcode::multiply && !scales_second ? on_trip(loop, it.b, {}) : slope(loop, it.b));
  }

  constexpr void count_trips(counted_loop& loop) {
    const counter_test& test = loop.test;
    const value first = compute_.plus(on_trip(loop, test.counted, {}), test.offset),
                bound = on_trip(loop, test.bound, {});
    const std::int64_t step = signed_bits(at_[slope(loop, test.counted)]);
    const bool is_strict = test.code != opcode::less_equal && test.code != opcode::greater_equal;
    const value distance = step > 0 ? compute_.subtract(bound, first) : compute_.subtract(first, bound);
    loop.is_empty = compute_.binary(negated(test.code), first, bound, test.is_signed);
    loop.last = compute_.divide(compute_.plus(distance, is_strict ? -1 : 0), code_.number(step < 0 ? -step : step));
  }

  constexpr value on_all_trips(const counted_loop& loop, value index, value size) {
    const value first = on_trip(loop, index, {}), last = on_trip(loop, index, loop.last), step = slope(loop, index);
    value stays_near{};
    if (at_[step].is_constant) {
      const std::int64_t length = ir::common_divisor(signed_bits(at_[step]), 0);
      stays_near =
          length == 0 ? value{} : compute_.binary(opcode::less_equal, loop.last, code_.number(INT_MAX / length));
    } else {
      const value length = compute_.select(compute_.is_negative(step), compute_.unary(opcode::negate, step), step);
      const value high = compute_.math(math_function::multiply_high, ir::int32, length, loop.last);
      stays_near =
          compute_.is_zero(compute_.merge(high, compute_.shift_right(compute_.multiply(length, loop.last), 31)));
    }
    const value starts = compute_.below(first, size);
    return compute_.both(compute_.both(starts, compute_.below(last, size)), stays_near);
  }

  ir::kernel& code_;
  items_of<ir::instruction>& at_ = code_.at;
  ir::arithmetic& compute_;
  ranges& ranges_;
};

}  // namespace sheen::generator::passes
