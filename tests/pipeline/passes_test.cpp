// The choices that the run time makes for speed and for room: that they are made, what `explain` says of them, and what
// becomes of a failure under each. The random grids check their results far more widely.
#include <sheen/sheen.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <format>
#include <string>
#include <thread>
#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"
#include "support/scoped_variable.hpp"

namespace {

using namespace sheen;
using namespace sheen::test;
using sheen::index;  // POSIX has a function of this name.

struct pair {
  int first, second;
  friend bool operator==(const pair&, const pair&) = default;
};

[[= stage]] int triple(int x) { return 3 * x; }

[[= stage]] int slope(index<2> at, window<int, 1, 2, wrap> near, int forbidden)
    pre(forbidden < 0 || near[0, 0] < forbidden) {
  return near[1, 0] - near[-1, 1] + at.y;
}

[[= stage]] pair swirl(window<pair, 1> near) { return {near[0, 1].second + 1, near[-1, 0].first}; }

[[= stage]] pair bounce(index<2> at, window<pair, 1> near) {
  pair made{};
  for (int turn = 0; turn <= at.y % 3; ++turn) {
    if (at.x % 5 == turn) {
      made.first += near[0, 0].first;
    } else {
      made.first = near[0, 1].second - near[0, 0].first - made.first;
    }
  }
  if (at.x < at.y) return {made.first, near[0, 0].second + 1};
  return {near[0, 0].second, made.first};
}

[[= stage]] int look_up(int x, std::span<const int> table) { return table[x]; }

[[= stage]] std::array<std::uint8_t, 3> low_bytes(int x, int limit) pre(x < limit) {
  return {std::uint8_t(x), std::uint8_t(x >> 8), std::uint8_t(x >> 16)};
}

device opened_with(const char* variable, const char* value) {
  const scoped_variable setting(variable, value);
  return device::open("vulkan");
}

constexpr int rows = 4000, usual_columns = 48;

auto tripled_slope(int forbidden = -1, int columns = usual_columns) {
  return array<int, 2>(generated(rows * columns, [](int at) { return at; }), rows, columns) | step<triple>() |
         step<slope>(forbidden);
}

std::vector<int> expected_slope(int columns = usual_columns) {
  const auto value = [&](int y, int x) { return 3 * (((y + rows) % rows * columns) + (x % columns)); };
  return generated(rows * columns, [&](int at) {
    const int y = at / columns, x = at % columns;
    return value(y + 1, x) - value(y - 1, x + 1) + y;
  });
}

array<pair, 2> pairs() {
  return array<pair, 2>(generated(30 * 40, [](int at) { return pair{at, -at}; }), 30, 40);
}

auto swirls(long long count) { return pairs() | repeat(count, step<swirl>()); }

TEST(a_cheap_producer, is_computed_again_for_each_neighbour_on_vulkan) {
  const simulated_driver driver;
  const device target = device::open("vulkan");
  EXPECT_TRUE(values_of(tripled_slope().run(target)) == expected_slope());
  EXPECT_EQ(driver.dispatches, 1);
  const std::string text = tripled_slope().explain(target);
  EXPECT_TRUE(contains(text, "): 1 launch, 768,000 bytes read, 768,000 bytes written\n"));
  EXPECT_TRUE(contains(text, "2 steps are fused, and what the window reads is computed again for each neighbour"));
}

TEST(a_producer, stays_in_the_cache_on_the_cpu) {
  const device target = device::open("cpu");
  EXPECT_TRUE(values_of(tripled_slope().run(target)) == expected_slope());
  // With very many threads, each band would be too thin.
  if (std::thread::hardware_concurrency() > rows / 16) GTEST_SKIP();
  EXPECT_TRUE(contains(tripled_slope().explain(target), "not stored: a window reads it a band at a time"));
}

TEST(a_band, computes_a_long_row_in_pieces) {
  EXPECT_TRUE(values_of(tripled_slope(-1, 601).run(device::open("cpu"))) == expected_slope(601));
}

TEST(a_large_output, is_written_past_the_cache_whole_and_its_violation_is_found) {
  constexpr int count = 3'700'001;
  const array<int> numbers(generated(count, [](int at) { return at; }));
  const device target = device::open("cpu");
  EXPECT_TRUE(values_of((numbers | step<low_bytes>(count)).run(target)) ==
              generated(count, [](int at) { return low_bytes(at, count); }));
  EXPECT_TRUE(contains(
      message_of<contract_violation>([&] { return values_of((numbers | step<low_bytes>(2'000'003)).run(target)); }),
      "at element 2000003 "));
}

TEST(a_violation, names_the_same_element_in_bands_strips_and_tiles_and_with_recomputing) {
  for (const device& target :
       {device::open("cpu"), device::open("vulkan"), opened_with("SHEEN_MEMORY_BUDGET", "512K")}) {
    try {
      static_cast<void>(values_of(tripled_slope(3 * 144'055).run(target)));
      ADD_FAILURE() << "nothing was thrown on " << target.name();
    } catch (const contract_violation& found) {
      EXPECT_EQ(found.element(), 144'055U);
      EXPECT_TRUE(contains(found.what(), "[3001, 7]"));
    }
  }
}

TEST(an_array_larger_than_the_device, runs_in_tiles) {
  const simulated_driver driver({.memory = memory_model::discrete, .memory_size = 1 << 20});
  const device target = device::open("vulkan");
  EXPECT_TRUE(values_of(tripled_slope().run(target)) == expected_slope());
  EXPECT_GT(driver.dispatches, 4);
  EXPECT_TRUE(contains(tripled_slope().explain(target), "exceeds the device's memory, so it runs in tiles"));
}

TEST(an_array_larger_than_the_device, is_refused_if_a_span_reads_it_or_one_row_is_too_long) {
  const device target = opened_with("SHEEN_MEMORY_BUDGET", "512K");
  EXPECT_TRUE(
      contains(message_of<error>([&] { return (array<int>(4) | step<look_up>(array<int>(1 << 18))).run(target); }),
               "1048576 bytes"));
  const auto wide = array<int, 2>(3, 100'000) | step<triple>() | step<slope>(-1);
  EXPECT_TRUE(contains(message_of<error>([&] { return wide.run(target); }), "cannot run in tiles: the smallest"));
}

TEST(a_repeat, keeps_structs_field_by_field_and_gives_them_back_whole) {
  const device target = device::open("vulkan");
  array<pair, 2> expected = swirls(0).run(target);
  for (int done = 0; done < 5; ++done) expected = (expected | step<swirl>()).run(target);
  for (const device& each : {target, device::open("cpu"), opened_with("SHEEN_VERIFY", "1")})
    EXPECT_TRUE(values_of(swirls(5).run(each)) == values_of(expected)) << each.name();
  EXPECT_TRUE(contains(swirls(5).explain(target), "stored field by field, because a window reads it"));
}

TEST(a_field_in_a_plane, is_right_in_both_arms_of_a_branch_that_read_it) {
  const device host = device::open("cpu");
  array<pair, 2> expected = pairs();
  for (int done = 0; done < 4; ++done) expected = (expected | step<bounce>()).run(host);
  for (const device& each : {host, device::open("vulkan"), opened_with("SHEEN_VERIFY", "1")})
    EXPECT_TRUE(values_of((pairs() | repeat(4, step<bounce>())).run(each)) == values_of(expected)) << each.name();
}

TEST(explain, counts_the_launches_of_a_real_run_and_makes_none) {
  const simulated_driver driver;
  const device target = device::open("vulkan");
  const std::string text = swirls(7).explain(target);
  EXPECT_EQ(driver.dispatches + driver.buffers_created, 0);
  static_cast<void>(values_of(swirls(7).run(target)));
  const int bytes = driver.dispatches * 9600;
  EXPECT_TRUE(contains(
      text, std::format("): {} launches, {},{:03} bytes read", int{driver.dispatches}, bytes / 1000, bytes % 1000)));
  EXPECT_TRUE(contains(swirls(1LL << 40).explain(target), "Only 100000 of a repeat's 1099511627776 iterations"));
}

int host_calls = 0;

[[= source]] std::vector<array<int>> nothing() {
  ++host_calls;
  return {};
}

[[= sink]] void count(const array<int>& /*result*/) { ++host_calls; }

TEST(explain, calls_no_host_function_and_says_what_it_assumes) {
  const std::string text = (step<nothing>() | step<triple>() | step<triple>() | step<count>()).explain();
  EXPECT_EQ(host_calls, 0);
  EXPECT_TRUE(contains(text, "#2 triple|triple: 1048576 elements of 4 bytes, from #1\n   2 steps are fused\n"));
  EXPECT_TRUE(contains(text, "stored, because the host reads it\n"));
  EXPECT_TRUE(contains(text, "\n#3 count (on the host), from #2\n"));
  EXPECT_TRUE(contains(text, "'nothing' is not called"));
}

TEST(explain, draws_a_graph) {
  const std::string graph = tripled_slope().explain(device::open("vulkan"), explanation::graphviz);
  EXPECT_TRUE(graph.starts_with("digraph chain {\n") && graph.ends_with("  n1 -> n2;\n}\n")) << graph;
  EXPECT_TRUE(contains(graph, "n2 [shape=box, style=filled, label=\"triple|slope: "));
}

}  // namespace
