// Accesses that one line makes at fixed distances from one index, as an unrolled loop does, lie in their array if the
// first and the last do. Each gets that one condition, which leaves `remove_checks` a single check.
#pragma once

#include <sheen/generator/ir/arithmetic.hpp>
#include <sheen/generator/passes/loops.hpp>

namespace sheen::generator::passes {

class check_merging {
 public:
  constexpr check_merging(ir::kernel& code, ir::arithmetic& compute) : code_(code), compute_(compute) {}

  /// Of the function that is being edited.
  constexpr void run() {
    const value last = code_.current.last;
    for (value each = at_[code_.current.self].next; each != last; each = at_[each].next) {
      const ir::instruction& it = at_[each];
      if (it.code == opcode::check && it.is_plain) {
        note(each, it.a);
        users_.push(each);
      } else if (it.code == opcode::guard) {
        users_.push(each);
      } else if (it.code >= opcode::phase || it.code == opcode::check || it.code == opcode::print ||
                 it.code == opcode::work_on || (it.code == opcode::call && it.has_effects)) {
        end_run();
      }
    }
    end_run();
  }

 private:
  /// The ends of a span then cannot wrap around to both lie in one array.
  static constexpr std::int64_t distance_limit = 1 << 14;
  static constexpr int span_limit = 32;

  struct position {
    value base{};
    std::int64_t distance = 0;
  };

  struct span {
    value base, size, first_check, last_check;
    std::int64_t low, high;
    value holds{};
  };

  /// Of a test `index < size`.
  [[nodiscard]] constexpr position position_of(const ir::instruction& test) const {
    if (test.code != opcode::less || test.is_signed || at_[test.a].of != ir::int32) return {};
    position found{test.a};
    for (; at_[found.base].code == opcode::add && at_[at_[found.base].b].is_constant; found.base = at_[found.base].a)
      found.distance += signed_bits(at_[at_[found.base].b]);
    return found.distance > -distance_limit && found.distance < distance_limit ? found : position{};
  }

  constexpr span* find(std::uint64_t site, value base, value size) {
    for (span& each : spans_) {
      if (each.base == base && each.size == size && at_[each.first_check].bits == site) return &each;
    }
    return nullptr;
  }

  constexpr void note(value check, value condition) {
    const ir::instruction& test = at_[condition];
    if (test.code == opcode::bit_and) return note(check, test.a), note(check, test.b);
    const auto [base, distance] = position_of(test);
    if (!base || at_[base].is_constant) return;
    if (span* known = find(at_[check].bits, base, test.b)) {
      known->last_check = check;
      known->low = distance < known->low ? distance : known->low;
      known->high = distance > known->high ? distance : known->high;
      is_worthwhile_ = is_worthwhile_ || check != known->first_check;
    } else if (spans_.size() < span_limit) {
      spans_.push({base, test.b, check, check, distance, distance});
    }
  }

  constexpr void end_run() {
    for (int i = 0; is_worthwhile_ && i < users_.size(); ++i) {
      ir::instruction& it = at_[users_[i]];
      code_.cursor = users_[i];
      code_.where = it.where;
      if (it.code == opcode::check) {
        given_ = it.a;
        it.a = widened_ = widened(it.bits, it.a);
      } else if (it.a == given_) {
        it.a = widened_;
      }
    }
    spans_.truncate(0);
    users_.truncate(0);
    given_ = {};
    is_worthwhile_ = false;
  }

  constexpr value widened(std::uint64_t site, value condition) {
    const ir::instruction& test = at_[condition];
    if (test.code == opcode::bit_and) {
      const value a = widened(site, test.a), b = widened(site, test.b);
      return a == b ? a : a == test.a && b == test.b ? condition : compute_.both(a, b);
    }
    span* whole = find(site, position_of(test).base, test.b);
    if (whole == nullptr || whole->first_check == whole->last_check || whole->low == whole->high) return condition;
    if (whole->holds) return whole->holds;
    const value starts = compute_.below(compute_.plus(whole->base, whole->low), whole->size);
    return whole->holds = compute_.both(starts, compute_.below(compute_.plus(whole->base, whole->high), whole->size));
  }

  ir::kernel& code_;
  items_of<ir::instruction>& at_ = code_.at;
  ir::arithmetic& compute_;
  list<span> spans_;
  list<value> users_;          ///< The checks and guards of the straight run of code under way.
  value given_{}, widened_{};  ///< The condition of the latest check, which its guard shares.
  bool is_worthwhile_ = false;
};

}  // namespace sheen::generator::passes
