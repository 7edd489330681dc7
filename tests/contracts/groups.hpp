// Contracts in workgroup kernels. The checked device would find a barrier that only some threads reach.
#pragma once

#include "reports.hpp"

namespace contracts_test {

/// A thread that fails leaves no index for its neighbour to follow, and a count that would never run out.
[[= kernel]] inline void follow(group<48> g, std::span<const int> in, std::span<int> out, int rounds)
    pre(g.x != rounds) {
  shared<int, 48> next;
  shared<unsigned> left;
  for (auto t : g.threads()) {
    next[t] = within(in[g.x * 48 + t], 48);
    if (t == 0) *left = 2 * next[t];
  }
  for (; *left != 0; *left -= 2) {
    for (auto t : g.threads()) {
      contract_assert(*left != 6 || t != 40);
      out[g.x * 48 + t] += in[next[next[(t + 1) % 48]]];
    }
  }
  contract_assert(next[0] != 2);
}

[[= kernel]] inline void in_place(group<4, 8> g, std::mdspan<int, std::dims<2, int>> data) {
  for (auto t : g.threads()) data[g.y * 4 + t.y, g.x * 8 + t.x] -= 1;
  for (auto t : g.threads()) positive(data[g.y * 4 + t.y, g.x * 8 + t.x]);
}

/// As Sheen's algorithms are written: the groups stride over the elements, and name each.
[[= kernel]] inline void total(group<16> g, std::span<const int> in, std::span<int> out) {
  per_thread<int> sum;
  for (auto t : g.threads()) {
    for (int i = g.x * 16 + t; i < int(in.size()); i += 16 * g.total) {
      primitives::working_on(i);
      sum[t] += positive(in[i]);
    }
  }
  for (auto t : g.threads()) std::atomic_ref(out[0]).fetch_add(sum[t], std::memory_order::relaxed);
}

[[= kernel]] inline void by_subgroups(group<40> g, std::span<const int> in, std::span<int> out) {
  for (auto s : g.subgroups()) {
    per_thread<int> own;
    for (auto t : s.threads()) own[t] = positive(in[g.x * 40 + t.index]);
    for (int left = s.broadcast(own, 0); left != 0; left -= 2) {
      const int first = s.broadcast(own, 0);
      for (auto t : s.threads()) out[g.x * 40 + t.index] += first;
    }
  }
  for (auto t : g.threads()) out[g.x * 40 + t] += in[in[g.x * 40 + t]];
}

TEST_P(kernels, name_the_lowest_group_and_thread) {
  const auto run = [&](const array<int>& input, int rounds = -1) { return (input | step<follow>(rounds)).run(target); };
  const array<int> failed = run(with(48 * 9, 1, {{48 * 7, -5}, {48 * 3 + 47, 1 << 30}, {48 * 3 + 33, -(1 << 30)}}));
  EXPECT_TRUE(contains(violation_of(failed)->what(),
                       "precondition 'i >= 0 && i < size' failed in thread 33 of group 3 of kernel 'follow'"));
  EXPECT_EQ(failure_of(run(with(48 * 9, 1, {{48 * 8, -1}}))), "i >= 0 && i < size @ 8.0");
  EXPECT_EQ(failure_of(run(with(48 * 9, 1, {{48 * 2, 5}, {48 * 4, -1}}))), "*left != 6 || t != 40 @ 2.40");
  EXPECT_EQ(failure_of(run(with(48 * 9, 1, {{48 * 6, 2}}))), "next[0] != 2 @ 6.all");
  EXPECT_EQ(failure_of(run(with(48 * 9, 1, {{48 * 5, -1}}), 5)), "g.x != rounds @ 5.all");
  EXPECT_EQ(values_of(run(with(48 * 9, 1))), std::vector(48 * 9, 1));
}

TEST_P(kernels, check_an_array_that_they_update) {
  std::vector values(12 * 16, 3);
  values[(6 * 16) + 11] = 2;
  const array<int, 2> once = (array<int, 2>(values, 12, 16) | step<in_place>()).run(target);
  const array<int, 2> twice = (once | step<in_place>()).run(target);
  EXPECT_EQ(failure_of((twice | step<in_place>()).run(target)), "x > 0 @ 3.19");
  EXPECT_EQ(failure_of(twice), "x > 0 @ 3.19");
  EXPECT_EQ(values_of(once)[0], 2);
}

TEST_P(kernels, report_the_element_that_they_name) {
  const auto sum = step<total>().over(1).groups(4);
  EXPECT_EQ(failure_of((with(1000, 1, {{645, 0}, {187, 0}, {900, 0}}) | sum).run(target)), "x > 0 @ 187");
  EXPECT_EQ(values_of((with(1000, 1) | sum).run(target)), std::vector{1000});
}

TEST_P(kernels, stop_a_subgroup_and_then_its_group) {
  EXPECT_EQ(failure_of((with(120, 2, {{72, -999'999'999}, {80, -3}}) | step<by_subgroups>()).run(target)),
            "x > 0 @ 1.32");
  EXPECT_EQ(values_of((with(120, 2) | step<by_subgroups>()).run(target)), std::vector(120, 4));
}

}  // namespace contracts_test
