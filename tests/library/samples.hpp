// Seeded inputs for the cases, and the comparison of two runs of one.
#pragma once

#include "record.hpp"

#include <gtest/gtest.h>

#include <meta>
#include <random>
#include <vector>

namespace library_test {

/// Defeats a median of three, so that sorting falls back to a heap.
inline void fill_with_bad_pivots(sample& s) {
  constexpr int undecided = sample_size;
  int order[sample_size], next = 0, candidate = 0;
  std::iota(order, order + sample_size, 0);
  std::fill(s.few, s.few + sample_size, undecided);
  std::sort(order, order + sample_size, [&](int a, int b) {
    if (s.few[a] == undecided && s.few[b] == undecided) s.few[a == candidate ? a : b] = next++;
    if (s.few[a] == undecided || s.few[b] == undecided) candidate = s.few[a] == undecided ? a : b;
    return s.few[a] < s.few[b];
  });
}

inline std::vector<sample> samples(int count) {
  std::mt19937 engine(1);
  const auto below = [&](int bound) { return static_cast<int>(engine() % bound); };
  const std::uint32_t edges[] = {0, 1, 0x7f, 0x80, 0xff, 0x8000, 0x7fffffff, 0x80000000, 0xffffffff};
  std::vector<sample> all(count);
  for (int i = 0; sample& s : all) {
    const bool adversarial = ++i % 16 == 0;
    s.n = adversarial ? sample_size : below(sample_size + 1);
    s.k = below(s.n + 1);
    const int kinds = 1 + below(40);
    for (int& value : s.few) value = below(kinds);
    if (adversarial) fill_with_bad_pivots(s);
    for (float& value : s.reals)
      value = below(24) == 0 ? NAN : below(2) ? float(below(5) - 2) : float(below(20001) - 10000) / 777;
    for (std::uint32_t& word : s.words)
      word = below(3) == 0 ? edges[below(9)] : std::uint32_t(engine()) >> below(2) * below(32);
  }
  return all;
}

inline void expect_same_records(std::string_view name, const std::vector<sample>& inputs, std::span<const record> got,
                                record (*host)(sample)) {
  ASSERT_EQ(got.size(), inputs.size()) << name;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const record want = host(inputs[i]);
    ASSERT_TRUE(want.count > 0 && want.count <= record::capacity) << name << " notes " << want.count << " results";
    ASSERT_EQ(got[i].count, want.count) << name << ", sample " << i;
    for (int at = 0; at < want.count; ++at)
      ASSERT_EQ(got[i].values[at], want.values[at]) << name << ", sample " << i << ", result " << at;
  }
}

/// The stages of a namespace, in order.
consteval auto cases_in(std::meta::info scope) {
  std::vector<std::meta::info> found;
  for (std::meta::info member : members_of(scope, std::meta::access_context::unchecked()))
    if (is_function(member) && !annotations_of(member).empty()) found.push_back(member);
  return std::define_static_array(found);
}

}  // namespace library_test
