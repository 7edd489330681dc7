// The faults that the checked device finds. Each message must name the lines that are marked here.
#include <sheen/sheen.hpp>

#include <format>

#include "fixture.hpp"

namespace checking {

using namespace sheen;
using namespace sheen::test;

using output = std::span<int>;

constexpr int racing_line = __LINE__ + 6;
[[ = kernel, = unchecked ]] void racing_scan(group<8> g, output out) {
  shared<int, 8> sums;
  for (auto t : g.threads()) sums[t] = t;
  for (auto t : g.threads()) {
    if (t == 0) continue;
    const int before = sums[t - 1];
    sums[t] += before;
  }
  for (auto t : g.threads()) out[t] = sums[t];
}

constexpr int faults_line = __LINE__;
enum fault { unset, same_element, other_group, beyond, half_atomic, division, no_fault };
[[ = kernel, = unchecked ]] void faulty(group<8> g, output out, fault which) {
  shared<int, 9> tile;
  shared<char, 8> bytes;
  for (auto t : g.threads()) bytes[t] = char(tile[t] = t);
  for (auto t : g.threads()) {
    if (which == unset) out[t] = tile[t + 1];
    if (which == same_element) out[t / 2] = 1;
    if (which == other_group) out[t] = 1;
    if (which == beyond) out[t + 9] = 1;
    if (which == half_atomic) t == 3 ? out[g.x] = 1 : std::atomic_ref(out[g.x])++;
    if (which == division) out[t] = 10 / tile[t];
    if (which == no_fault) out[(g.x * 8) + t] = bytes[7 - t];
  }
}

[[ = kernel, = no_init ]] void leaves_a_gap(group<8> g, output out) {
  for (auto t : g.threads()) out[t] = t;
}

/// Right only where one subgroup is the whole group.
[[ = kernel, = unchecked ]] void trusts_the_subgroup_size(group<8> g, output out) {
  shared<int, 8> tile;
  for (auto s : g.subgroups()) {
    for (auto t : s.threads()) tile[t] = t;
    for (auto t : s.threads()) out[t] = tile[7 - t];
  }
}

template <class Chain> std::string finding(const Chain& chain, const char* id = "checked") {
  return message_of<error>([&] { return values_of(chain.run(device::open(id))); });
}

std::string at(int line, std::string_view text) { return std::format("checked_test.cpp:{}: {}", line, text); }

TEST(checked_device, names_both_lines_of_a_race_that_a_forward_loop_hides) {
  const auto chain = indices(8) | step<racing_scan>();
  EXPECT_EQ(values_of(chain.run(device::open("host"))).back(), 28);
  const std::string message = finding(chain);
  EXPECT_TRUE(contains(message, "kernel 'racing_scan' has a data race on byte 4 of the shared 'sums'"));
  EXPECT_TRUE(contains(message, at(racing_line + 1, "thread 1 of group 0 writes it")));
  EXPECT_TRUE(contains(message, at(racing_line, "thread 2 of group 0 reads it")));
}

TEST(checked_device, finds_each_kind_of_fault) {
  const std::pair<const char*, const char*> expected[] = {
      {"reads byte 32 of the shared 'tile', which its group has not written", "thread 7 of group 1"},
      {"data race", "thread 1 of group 1 writes it"},
      {"data race", "thread 0 of group 1 writes it"},
      {"goes outside the result 'out', which has 16 elements", "thread 7 of group 1"},
      {"data race", "thread 3 of group 1 writes it"},
      {"divides an integer by zero", "thread 0 of group 1"}};
  for (int which = 0; which < no_fault; ++which) {
    const std::string message = finding(indices(16) | step<faulty>(fault(which)));
    EXPECT_TRUE(contains(message, expected[which].first));
    EXPECT_TRUE(contains(message, at(faults_line + 7 + which, expected[which].second)));
  }
  EXPECT_EQ(values_of((indices(16) | step<faulty>(no_fault)).run(device::open("checked"))),
            generated(16, [](int i) { return 7 - (i % 8); }));
}

TEST(checked_device, finds_a_result_that_is_left_unset) {
  EXPECT_TRUE(
      contains(finding(indices(9) | step<leaves_a_gap>().groups(1)), "never writes element [8] of the result 'out'"));
}

[[= kernel]] void some_subgroups_vote(group<64> g, output out) {
  for (auto s : g.subgroups()) {
    per_thread<int> own;
    for (auto t : s.threads()) own[t] = t.index;
    if (s.broadcast(own, 0) % 3 == 0) continue;
    const int second = s.broadcast(own, 1);
    for (auto t : s.threads()) out[t.index] = second;
  }
}

template <auto Kernel> constexpr bool needs_reconvergence = std::ranges::contains(
    signature<Kernel>.features, kernel_abi::device_feature::reconvergence, &kernel_abi::feature_use::feature);

TEST(checked_device, reunites_threads_only_where_that_is_asked_for) {
  static_assert(needs_reconvergence<some_subgroups_vote> && !needs_reconvergence<trusts_the_subgroup_size>);
  const auto chain = indices(64) | step<some_subgroups_vote>();
  EXPECT_EQ(values_of(chain.run(device::open("checked:4"))),
            generated(64, [](int i) { return i / 4 % 3 == 0 ? 0 : (i / 4 * 4) + 1; }));
}

TEST(checked_device, tries_any_subgroup_size) {
  const auto chain = indices(8) | step<trusts_the_subgroup_size>();
  EXPECT_EQ(values_of(chain.run(device::open("checked:8"))), generated(8, [](int i) { return 7 - i; }));
  EXPECT_TRUE(contains(finding(chain, "checked:4"), "has a data race on byte 28 of the shared 'tile'"));
  EXPECT_TRUE(contains(finding(chain, "checked:3"), "the subgroup size must be a power of two from 1 to 128"));
}

}  // namespace checking
