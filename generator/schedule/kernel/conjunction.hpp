// One cheap condition that implies many. All the tests of a coordinate's neighbours against the two walls of an axis
// become one comparison without a sign.
#pragma once

#include <algorithm>

#include <sheen/generator/ir/builder.hpp>
#include <sheen/generator/passes/loops.hpp>

namespace sheen::generator::schedule {

class conjunction {
 public:
  struct term {
    ir::value condition;
    bool holds;

    constexpr bool operator==(const term&) const = default;
  };

  constexpr explicit conjunction(ir::builder& out) : code_(out.code), compute_(out.compute) {}

  constexpr ir::value of(const list<term>& terms) {
    list<wall_test> tests;
    for (const term& each : terms) tests.push(test_of(each));
    ir::value all = code_.truth(true);
    for (const wall_test& each : tests) {
      if (each.limit && !each.is_covered) all = compute_.both(all, cover(each, tests));
    }
    for (int i = 0; i < terms.size(); ++i) {
      if (tests[i].is_covered) continue;
      const term& it = terms[i];
      all = compute_.both(all, it.holds ? it.condition : compute_.unary(ir::opcode::logical_not, it.condition));
    }
    return all;
  }

 private:
  using opcode = ir::opcode;

  static constexpr int distance_limit = 1 << 10;

  /// `base + distance < limit`, or without a limit `base + distance >= 0`.
  struct wall_test {
    ir::value base{}, limit{};
    int distance = 0;
    bool is_covered = false;
  };

  [[nodiscard]] constexpr wall_test test_of(const term& given) const {
    const ir::instruction& it = code_.at[given.condition];
    if (it.code < opcode::less || it.code > opcode::greater_equal || !it.is_signed || code_.at[it.a].of != ir::int32)
      return {};
    const opcode code = given.holds ? it.code : passes::negated(it.code);
    const bool is_low = code == opcode::greater_equal && code_.at[it.b].is_constant && code_.at[it.b].bits == 0;
    if (!is_low && code != opcode::less) return {};
    wall_test found{it.a, is_low ? ir::value{} : it.b};
    const ir::instruction& sum = code_.at[it.a];
    if ((sum.code == opcode::add || sum.code == opcode::subtract) && code_.at[sum.b].is_constant) {
      const std::int64_t distance = passes::signed_bits(code_.at[sum.b]) * (sum.code == opcode::add ? 1 : -1);
      if (distance > -distance_limit && distance < distance_limit)
        found.base = sum.a, found.distance = static_cast<int>(distance);
    }
    return found;
  }

  /// Of the tests of one base against zero and against one limit. Nothing here can wrap around.
  constexpr ir::value cover(const wall_test upper, list<wall_test>& tests) {
    const auto belongs = [&](const wall_test& it) {
      return it.base == upper.base && (!it.limit || it.limit == upper.limit);
    };
    if (std::ranges::none_of(tests, [&](const wall_test& it) { return belongs(it) && !it.limit; }))
      return code_.truth(true);
    int least = upper.distance, most = least;
    for (wall_test& each : tests) {
      if (!belongs(each)) continue;
      each.is_covered = true;
      least = std::min(least, each.distance), most = std::max(most, each.distance);
    }
    const ir::value span = code_.number(most - least);
    const ir::value limit = compute_.select(compute_.binary(opcode::less, upper.limit, span, true), span, upper.limit);
    return compute_.below(compute_.plus(upper.base, least), compute_.subtract(limit, span));
  }

  ir::kernel& code_;
  ir::arithmetic& compute_;
};

}  // namespace sheen::generator::schedule
