// Proves conditions that intervals cannot, such as `i < n`. A goal is a sum of multiples of values that must not be
// negative. Its worst term is replaced by a bound, from a fact or from how the value was made, until intervals suffice.
#pragma once

#include <cstdint>

#include <sheen/generator/ir/arithmetic.hpp>
#include <sheen/generator/passes/ranges.hpp>

namespace sheen::generator::passes {

enum class proof : std::uint8_t {
  none,
  by_checks,  ///< It holds unless an earlier check has failed.
  sure,
};

class inequalities {
 public:
  constexpr inequalities(ir::kernel& code, ranges& known) : code_(code), ranges_(known), facts_(known.facts) {}

  constexpr proof prove(value condition) {
    if (ranges_[condition].low > 0) return proof::sure;
    const fact wanted = ranges_.fact_of(condition, true);
    may_use_checks_ = true;
    uses_checks_ = false;
    if (is_stated(wanted)) return uses_checks_ ? proof::by_checks : proof::sure;
    is_second_try_ = false;
    if (!follows(wanted)) {
      // Unless it had terms to choose from, another search would end the same.
      is_second_try_ = budget_ < search_limit;
      if (!is_second_try_ || !follows(wanted)) return proof::none;
    }
    may_use_checks_ = false;
    return !uses_checks_ || follows(wanted) ? proof::sure : proof::by_checks;
  }

  /// Whether steps from one value come exactly to another.
  constexpr bool leads_to(value from, value to, std::int64_t step) {
    sum distance;
    add(distance, to, step < 0 ? -1 : 1);
    add(distance, from, step < 0 ? 1 : -1);
    bool divides = distance.constant % step == 0;
    for (int i = 0; i < distance.count; ++i) divides = divides && distance.factors[i] % step == 0;
    may_use_checks_ = is_second_try_ = false;
    budget_ = search_limit;
    return divides && is_natural(distance, depth_limit);
  }

  /// Those before this one hold even after a failure.
  int first_doubted_fact = 0;

 private:
  /// The search costs compile time.
  static constexpr int term_limit = 6, depth_limit = 6, search_limit = 32, expansion_limit = 8;
  static constexpr std::int64_t factor_limit = 1 << 24;

  struct sum {
    std::int64_t constant = 0;
    int count = 0;
    bool is_known = true;
    value terms[term_limit]{};
    std::int64_t factors[term_limit]{};

    [[nodiscard]] constexpr std::int64_t factor_of(value term) const {
      for (int i = 0; i < count; ++i) {
        if (terms[i] == term) return factors[i];
      }
      return 0;
    }

    constexpr void add_term(value term, std::int64_t factor) {
      int i = 0;
      while (i < count && terms[i] != term) ++i;
      if (i == term_limit || factor > factor_limit || factor < -factor_limit) return void(is_known = false);
      if (i == count) factors[count++] = 0;
      terms[i] = term;
      factors[i] += factor;
      if (factors[i] != 0) return;
      terms[i] = terms[--count];
      factors[i] = factors[count];
    }

    constexpr void add(const sum& other, std::int64_t factor) {
      is_known =
          is_known && other.is_known && other.constant < factor_limit << 10 && other.constant > -(factor_limit << 10);
      if (is_known) constant += other.constant * factor;
      for (int i = 0; is_known && i < other.count; ++i) add_term(other.terms[i], other.factors[i] * factor);
    }
  };

  /// With `may_wrap` the sum is only congruent to the value, and so equals it if it is shown to be a word.
  constexpr void add(sum& to, value each, std::int64_t factor, bool may_wrap = false, int depth = expansion_limit) {
    const ir::instruction& it = at_[each];
    if (factor > factor_limit || factor < -factor_limit) return void(to.is_known = false);
    if (it.is_constant) return void(to.constant += factor * signed_bits(it));
    const bool expands = depth > 0 && it.code >= opcode::negate && it.code <= opcode::shift_left &&
                         (ranges_[each].is_exact || (may_wrap && !ranges_.is_compared[each]));
    const ir::instruction &a = at_[it.a], &b = at_[it.b];
    if (expands && (it.code == opcode::add || it.code == opcode::subtract)) {
      add(to, it.a, factor, may_wrap, depth - 1);
      add(to, it.b, it.code == opcode::add ? factor : -factor, may_wrap, depth - 1);
    } else if (expands && it.code == opcode::negate) {
      add(to, it.a, -factor, may_wrap, depth - 1);
    } else if (expands && it.code == opcode::multiply && (a.is_constant || b.is_constant)) {
      add(to, b.is_constant ? it.a : it.b, factor * signed_bits(b.is_constant ? b : a), may_wrap, depth - 1);
    } else if (expands && it.code == opcode::shift_left && b.is_constant && b.bits < 24) {
      add(to, it.a, factor * (1 << b.bits), may_wrap, depth - 1);
    } else if (factor != 0) {
      to.add_term(each, factor);
    }
  }

  constexpr bool may_use(int which) {
    return !facts_[which].is_checked || which < first_doubted_fact || may_use_checks_;
  }
  constexpr bool note_use(int which) {
    uses_checks_ = uses_checks_ || (facts_[which].is_checked && which >= first_doubted_fact);
    return true;
  }

  constexpr bool is_stated(const fact& wanted) {
    for (int i = 0; i < facts_.size(); ++i) {
      const fact& it = facts_[i];
      if (it.a == wanted.a && it.b == wanted.b && it.code == wanted.code &&
          (it.is_signed == wanted.is_signed || it.code <= opcode::not_equal) && may_use(i))
        return note_use(i);
    }
    return false;
  }

  constexpr bool follows(const fact& wanted) {
    budget_ = search_limit;
    if (!wanted.b) return false;
    if (at_[wanted.a].of == ir::int64) return wanted.code == opcode::not_equal && has_set_bit(wanted);
    if (wanted.code == opcode::equal) {
      const ir::instruction& masked = at_[wanted.a];
      return at_[wanted.b].is_constant && at_[wanted.b].bits == 0 && masked.code == opcode::bit_and &&
             at_[masked.b].is_constant &&
             trailing_zeros(masked.a, expansion_limit) >= std::bit_width(at_[masked.b].bits);
    }
    if (wanted.code == opcode::not_equal) return is_less(wanted.a, wanted.b, 1) || is_less(wanted.b, wanted.a, 1);
    const int gap = wanted.code == opcode::less ? 1 : 0;
    if (wanted.is_signed) return is_less(wanted.a, wanted.b, gap);
    sum index, size;
    add(index, wanted.a, 1, true);
    add(size, wanted.b, 1);
    size.constant += 1 - gap;
    return is_below(index, size);
  }

  [[nodiscard]] constexpr bool has_set_bit(const fact& differs) const {
    const ir::instruction& it = at_[differs.a];
    return at_[differs.b].is_constant && it.code == opcode::bit_or && at_[it.b].is_constant &&
           (at_[it.b].bits & ~at_[differs.b].bits) != 0;
  }

  constexpr bool is_same(value a, value b) {
    return a == b || is_stated({opcode::equal, a, b, false, false}) || is_stated({opcode::equal, b, a, false, false});
  }

  /// From a fact such as `x % 4 == 0` or `(x & 3) == 0`.
  constexpr int stated_zeros(value each) {
    for (int i = 0; i < facts_.size(); ++i) {
      const fact& it = facts_[i];
      const ir::instruction &rest = at_[it.a], &unit = at_[rest.b];
      if (it.code != opcode::equal || !at_[it.b].is_constant || at_[it.b].bits != 0 || !unit.is_constant ||
          !may_use(i) || !is_same(rest.a, each))
        continue;
      if (rest.code == opcode::remainder && unit.bits != 0) return note_use(i), std::countr_zero(unit.bits);
      if (rest.code == opcode::bit_and) return note_use(i), std::countr_one(unit.bits);
    }
    return 0;
  }

  constexpr int trailing_zeros(value each, int depth) {
    const ir::instruction& it = at_[each];
    if (it.is_constant) return std::countr_zero(static_cast<std::uint32_t>(it.bits));
    if (depth == 0 || it.of != ir::int32) return 0;
    if (const int stated = stated_zeros(each)) return stated;
    const counter steps = counter_of(code_, each);
    const choice arms = ranges_.choice_of(each);
    const bool is_operator = it.code >= opcode::add && it.code <= opcode::bit_and;
    if (!is_operator && !steps.step && !arms.condition) return 0;
    const int a = trailing_zeros(is_operator ? it.a : steps.step ? steps.first : arms.first, depth - 1);
    const int b = trailing_zeros(is_operator ? it.b : steps.step ? steps.step : arms.second, depth - 1);
    if (it.code == opcode::multiply) return a + b;
    if (it.code == opcode::shift_left) return at_[it.b].is_constant ? a + static_cast<int>(at_[it.b].bits & 31) : 0;
    if (it.code == opcode::bit_and) return a < b ? b : a;
    return is_operator && it.code > opcode::multiply ? 0 : a < b ? a : b;
  }

  constexpr bool is_less(value a, value b, int gap) {
    sum goal{-gap};
    add(goal, b, 1);
    add(goal, a, -1);
    return is_natural(goal, depth_limit);
  }

  /// `0 <= index && index < size`
  constexpr bool is_below(const sum& index, const sum& size) {
    if (size.count == 1 && size.constant == 0 && at_[size.terms[0]].code == opcode::multiply &&
        ranges_[size.terms[0]].is_exact) {
      for (int i = 0; i < index.count; ++i) {
        if (index.factors[i] == size.factors[0] && is_in_rows(index, index.terms[i], size)) return true;
      }
    }
    sum room = size;
    room.add(index, -1);
    --room.constant;
    return is_natural(index, depth_limit) && is_natural(room, depth_limit);
  }

  /// `y * columns + x` is below `rows * columns` if each coordinate is below its extent.
  constexpr bool is_in_rows(const sum& index, value start, const sum& size) {
    const ir::instruction &rows_before = at_[start], &whole = at_[size.terms[0]];
    if (rows_before.code != opcode::multiply || (rows_before.a != whole.b && rows_before.b != whole.b)) return false;
    sum row, rows, column = index, columns;
    add(row, rows_before.b == whole.b ? rows_before.a : rows_before.b, 1, true);
    add(rows, whole.a, 1);
    column.add_term(start, -size.factors[0]);
    add(columns, whole.b, size.factors[0]);
    return is_below(row, rows) && is_below(column, columns);
  }

  constexpr bool is_natural(const sum& goal, int depth) {
    if (!goal.is_known) return false;
    std::int64_t lowest = goal.constant, worst = 0;
    int pivot = 0;
    for (int i = 0; i < goal.count; ++i) {
      const range& it = ranges_[goal.terms[i]];
      const std::int64_t own = goal.factors[i] * (goal.factors[i] < 0 ? it.high : it.low);
      lowest += own;
      if (is_second_try_ ? own < 0 && (worst == 0 || goal.terms[i] > goal.terms[pivot]) : own < worst)
        worst = own, pivot = i;
    }
    if (lowest >= 0) return true;
    if (goal.count == 0 || depth == 0 || --budget_ < 0) return false;
    const value term = goal.terms[pivot];
    for (int i = facts_.size() - 1; i >= 0; --i) {
      if (may_use(i) && !(is_second_try_ && facts_[i].is_proved) && follows_from(goal, term, facts_[i], depth))
        return note_use(i);
    }
    return follows_from_origin(goal, term, goal.factors[pivot], depth);
  }

  constexpr bool follows_from(const sum& goal, value term, fact it, int depth) {
    if (!it.b || it.code == opcode::not_equal || at_[it.a].of != ir::int32) return false;
    const bool is_unsigned = !it.is_signed && it.code != opcode::equal;
    if (is_unsigned && ranges_[it.b].low < 0) return false;
    const sum &a = sum_of(it.a), &b = sum_of(it.b);
    if (a.factor_of(term) == 0 && b.factor_of(term) == 0) return false;
    if (is_unsigned && follows_by(goal, term, a, depth)) return true;
    sum gap = b;
    gap.add(a, -1);
    gap.constant -= it.code == opcode::less ? 1 : 0;
    if (follows_by(goal, term, gap, depth)) return true;
    if (it.code != opcode::equal) return false;
    sum back;
    return back.add(gap, -1), follows_by(goal, term, back, depth);
  }

  /// Eliminates a term by a sum that is not negative.
  constexpr bool follows_by(const sum& goal, value term, const sum& natural, int depth) {
    const std::int64_t wanted = goal.factor_of(term), given = natural.factor_of(term);
    if (wanted * given <= 0) return false;
    const std::int64_t common = ir::common_divisor(wanted, given), scale = (given < 0 ? -given : given) / common;
    // The goal is an integer, so its multiple may fall short by less than that.
    sum rest{scale - 1};
    rest.add(goal, scale);
    rest.add(natural, (wanted < 0 ? wanted : -wanted) / common);
    return is_natural(rest, depth - 1);
  }

  constexpr bool follows_from_origin(const sum& goal, value term, std::int64_t factor, int depth) {
    if (const choice arms = ranges_.choice_of(term); arms.condition) {
      for (const bool is_first : {true, false}) {
        if (is_stated(ranges_.fact_of(arms.condition, !is_first))) continue;
        sum rest = goal;
        rest.add_term(term, -factor);
        add(rest, is_first ? arms.first : arms.second, factor);
        const ranges::state before = ranges_.now();
        ranges_.assume(arms.condition, is_first);
        const bool holds = is_natural(rest, depth - 1);
        ranges_.go_back(before);
        if (!holds) return false;
      }
      return true;
    }
    const ir::instruction& it = at_[term];
    if (factor > 0 || it.code < opcode::divide || it.code > opcode::bit_and || it.code == opcode::shift_left)
      return false;
    const range a = ranges_[it.a], b = ranges_[it.b];
    const auto is_at_most = [&](std::int64_t multiple, value limit, int gap) {
      sum room{-gap};
      add(room, limit, 1);
      room.add_term(term, -multiple);
      return follows_by(goal, term, room, depth);
    };
    if (it.code == opcode::remainder) return b.low > 0 && is_at_most(1, it.b, 1);
    if (it.code == opcode::bit_and)
      return (b.low >= 0 && is_at_most(1, it.b, 0)) || (a.low >= 0 && is_at_most(1, it.a, 0));
    if (it.code == opcode::divide) return a.low >= 0 && b.low > 0 && is_at_most(b.low, it.a, 0);
    return a.low >= 0 && b.low >= 0 && b.high < 24 && is_at_most(1 << b.low, it.a, 0);
  }

  constexpr const sum& sum_of(value each) {
    int& known = sum_numbers_[each];
    if (known) return sums_[known];
    sum made;
    add(made, each, 1);
    return sums_[known = sums_.add(made)];
  }

  const ir::kernel& code_;
  const items_of<ir::instruction>& at_ = code_.at;
  ranges& ranges_;
  list<fact>& facts_;
  pool<sum> sums_;
  zeroed<int> sum_numbers_;
  int budget_ = 0;
  /// That takes the latest term and not the worst, and leaves out earlier conclusions, which can lead it astray.
  bool is_second_try_ = false;
  bool may_use_checks_ = false, uses_checks_ = false;
};

}  // namespace sheen::generator::passes
