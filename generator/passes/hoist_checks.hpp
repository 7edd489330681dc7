// Takes a check out of a counted loop that every trip would run it in. An index that changes by equal steps is within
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

  /// Emits a check before the loop, in place of one of `condition` that the trips make if the assumptions hold.
  constexpr bool hoist(counted_loop& loop, const ir::instruction& check, value condition,
                       std::span<const assumption> around) {
    for (const assumption& each : around) {
      if (!is_invariant(loop, each.condition)) return false;
    }
    const ir::instruction& test = at_[condition];
    const bool is_fixed = is_invariant(loop, condition);
    if (!is_fixed && (test.code != opcode::less || test.is_signed || at_[test.a].of != ir::int32 ||
                      !is_invariant(loop, test.b) || ranges_[test.b].low < 0 || !is_affine(loop, test.a, depth_limit)))
      return false;

    const ir::insertion before(code_, loop.marker);
    const scoped_value located(code_.where, check.where);
    if (!loop.is_empty) count_trips(loop);
    value holds = is_fixed ? on_trip(loop, condition, {}) : on_all_trips(loop, test.a, on_trip(loop, test.b, {}));
    for (const assumption& each : around) {
      const value copy = on_trip(loop, each.condition, {});
      holds = compute_.either(each.holds ? compute_.unary(opcode::logical_not, copy) : copy, holds);
    }
    at_[code_.emit(opcode::check, ir::none, compute_.either(loop.is_empty, holds), {}, {}, check.bits)].is_plain = true;
    return true;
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
