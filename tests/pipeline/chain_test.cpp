// Each way for a stage to read, and to be given its arguments.
#include <sheen/sheen.hpp>

#include <gtest/gtest.h>

#include <thread>
#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace {

using namespace sheen;
using namespace sheen::test;
using sheen::index;  // POSIX has a function of this name.

class chains : public on_every_device {};
INSTANTIATE_TEST_SUITE_P(, chains, every_setup(), setup_name);

std::vector<int> counting(int count) {
  return generated(count, [](int at) { return at; });
}

// fusion_test.cpp has a different function of this name and type.
[[= stage]] int change(int x, int amount) { return x + amount; }

TEST_P(chains, work_at_every_size) {
  for (const int count : {0, 1, 2, 3, 63, 64, 65, 255, 1025, 100'003}) {
    const auto result = (array<int>(counting(count)) | step<change>(count)).run(target);
    EXPECT_TRUE(values_of(result) == generated(count, [&](int at) { return at + count; })) << count;
  }
  // One is for arrays of whole segments, and a software driver gets another for large arrays.
  const int shapes = target.info().kind == device_kind::software ? 3 : 2;
  EXPECT_EQ(driver.pipelines_created, on_cpu() ? 0 : shapes) << "a new argument needs no new kernel";
}

struct pixel {
  std::uint8_t red, green, blue;
  bool operator==(const pixel&) const = default;
};

[[= stage]] pixel paint(index<2> at) { return {std::uint8_t(at.y), std::uint8_t(at.x), std::uint8_t(at[0] + at[1])}; }
[[= stage]] bool is_reddish(const pixel& colour) { return colour.red > colour.green; }

TEST_P(chains, write_elements_that_share_words) {
  for (const auto [rows, columns] : {std::array{1, 1}, {3, 5}, {7, 1}, {1, 7}, {33, 67}, {0, 4}, {4, 0}}) {
    const auto painted = (indices(rows, columns) | step<paint>()).run(target);
    const auto reddish = (painted | step<is_reddish>()).run(target);
    const auto expected = generated(rows * columns, [&](int at) { return paint({at / columns, at % columns}); });
    EXPECT_EQ(reddish.extents(), (std::array{rows, columns}));
    EXPECT_TRUE(values_of(painted) == expected) << rows << " x " << columns;
    EXPECT_EQ(values_of(reddish), generated(rows * columns, [&](int at) { return is_reddish(expected[at]); }));
  }
}

[[= stage]] int encode(index<3> at) { return at.z * 10'000 + at.y * 100 + at.x; }

TEST_P(chains, give_positions_slowest_axis_first) {
  const auto volume = (indices(std::array{3, 5, 7}) | step<encode>()).run(target);
  EXPECT_EQ(values_of(volume), generated(105, [](int at) { return encode({at / 35, at / 7 % 5, at % 7}); }));
}

[[= stage]] float ramp(index<1> at) { return float(at % 4099); }
[[= stage]] float halve(float x) { return 0.5f * x; }

TEST_P(chains, pass_the_limits_on_groups_and_descriptors) {
  if (GetParam() == "non_coherent") GTEST_SKIP() << "the staged device has the same memory for the host";
  constexpr int count = (1 << 26) + 1;
  auto input = (indices(count) | step<ramp>()).run(target);
  input.edit().back() = -3;
  const auto result = (std::move(input) | step<halve>()).run(target);
  const float* values = result.host().data();
  int wrong = 0;
  for (int at = 0; at < count - 1; ++at) wrong += values[at] != halve(ramp({at}));
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(result.host().back(), -1.5f);
}

[[= stage]] int transposed(index<2> at, std::mdspan<const int, std::dims<2, int>> from) { return from[at.x, at.y]; }
[[= stage]] int row_sum(index<1> row, std::mdspan<const int, std::dims<2>> from) {
  int sum = 0;
  for (int x = 0; x < int(from.extent(1)); ++x) sum += from[row.x, x];
  return sum;
}

TEST_P(chains, gather_into_other_extents) {
  const array<int, 2> matrix(counting(6), 2, 3);
  const auto swapped = [](int rows, int columns) { return std::array{columns, rows}; };
  const auto turned = (matrix | step<transposed>().over(swapped)).run(target);
  EXPECT_EQ(turned.extents(), (std::array{3, 2}));
  EXPECT_EQ(values_of(turned), (std::vector{0, 3, 1, 4, 2, 5}));
  EXPECT_EQ(values_of((matrix | step<row_sum>().over(2)).run(target)), (std::vector{3, 12}));
  EXPECT_EQ(values_of((array<int, 2>(2, 0) | step<row_sum>().over(2)).run(target)), (std::vector{0, 0}));
}

TEST_P(chains, crop_what_they_read_by_position) {
  const array<int, 2> matrix(counting(12), 3, 4);
  EXPECT_EQ(values_of((matrix | step<change>(0).over(2, 3)).run(target)), (std::vector{0, 1, 2, 4, 5, 6}));
  EXPECT_EQ(message_of<error>([&] { return (matrix | step<change>(0).over(2, 5)).run(target); }),
            "sheen: stage 'change' has an output of 2 x 5, but reads an input of only 3 x 4 by position; read it "
            "through a span or an mdspan");
}

[[= stage]] int combine(index<1> at, std::span<const int> table, std::uint8_t key, window<int, 1, 1> near, int own) {
  return at * 1000 + table[key] + near[-1] * own;
}

TEST_P(chains, zip_inputs_of_any_kind) {
  const array<int> table(std::vector{100, 200});
  const array<std::uint8_t> keys(std::vector{1, 0, 1});
  const array<int> numbers(std::vector{2, 3, 4});
  const auto zipped = [&](array<int> last) {
    return zip(table, keys, numbers, last | step<change>(1)) | step<combine>();
  };
  EXPECT_EQ(values_of(zipped(numbers).run(target)), (std::vector{206, 1108, 2215}));
  EXPECT_EQ(driver.dispatches, on_cpu() ? 0 : 1);
  EXPECT_EQ(message_of<error>([&] { return zipped(table).run(target); }),
            "sheen: the inputs of stage 'combine' must have the same extents, but have 3 and 2");
}

struct settings {
  bool enabled;
  double scale;
  std::int16_t offsets[3];
};

[[= stage]] double adjust(float x, char step_size, settings given, std::span<const int> table, int resident) {
  return given.enabled ? x * given.scale + given.offsets[2] + step_size + table[table.size() - 1] + resident : -1;
}

TEST_P(chains, convert_and_own_their_arguments) {
  settings given{true, 0.5, {1, 2, -300}};
  array<int, 2> table(counting(6), 2, 3);
  array<int> input(std::vector{4, 8});
  const auto resident = (array<int, 0>(990) | step<change>(10.9)).run(target);
  const auto work = input | step<adjust>(7, given, table, resident);
  given.enabled = false;
  table.edit().back() = 0;
  input.edit().front() = 0;
  EXPECT_EQ(values_of(work.run(target)), (std::vector{714.0, 716.0}));
  EXPECT_EQ(values_of(work.run(target)), (std::vector{714.0, 716.0}));
  EXPECT_EQ(resident.value(), 1000);
}

struct lookup {
  int entries[100];
  [[= stage]] int operator()(int x, int factor) const { return entries[x] * factor; }
};

TEST_P(chains, take_a_function_object_too_large_for_push_constants) {
  lookup squares{};
  for (int at = 0; at < 100; ++at) squares.entries[at] = at * at;
  const auto result = (array<int>(counting(100)) | step(squares, 3)).run(target);
  EXPECT_EQ(values_of(result), generated(100, [](int at) { return 3 * at * at; }));
}

template <class T, int Factor>[[= stage]] T times(T x) { return x * Factor; }

TEST_P(chains, take_templates_and_lambdas) {
  constexpr auto negate = [][[= stage]](int x) { return -x; };
  const auto work = array<int>(counting(3)) | step<times<int, 2>>() | step<times<int, 5>>() | step<negate>() |
                    step([][[= stage]](int x) { return x + 1; });
  EXPECT_EQ(values_of(work.run(target)), (std::vector{1, -9, -19}));
}

[[= host_stage]] array<int> reversed(array<int> values) {
  std::ranges::reverse(values.edit());
  return values;
}

[[= sink]] void keep(const array<int>& values, std::vector<int>& kept) { kept = values_of(values); }

TEST_P(chains, visit_the_host_without_a_source) {
  const array<int> input(counting(3));
  std::vector<int> kept;
  (input | step<reversed>() | step<change>(10) | step<reversed>() | step<change>(1) | step<keep>(std::ref(kept)))
      .run(target);
  EXPECT_EQ(kept, (std::vector{11, 12, 13}));
  EXPECT_EQ(values_of(input), counting(3));
}

TEST_P(chains, reuse_donated_storage) {
  array<int> state = (array<int>(counting(5000)) | step<change>(0)).run(target);
  std::vector<const int*> addresses;
  for (int pass = 0; pass < 20; ++pass) {
    state = (std::move(state) | step<change>(1)).run(target);
    if (!std::ranges::contains(addresses, state.host().data())) addresses.push_back(state.host().data());
  }
  EXPECT_EQ(state.host().back(), 5019);
  EXPECT_LE(addresses.size(), 3U);
}

TEST_P(chains, move_arrays_between_back_ends_and_run_from_several_threads) {
  const device other = device::open("cpu");
  const auto first = (array<int>(counting(20'000)) | step<change>(1)).run(target);
  const auto fragment = step<change>(10);
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 3; ++thread) {
    threads.emplace_back([&] {
      const auto result = ((first | fragment).run(other) | fragment).run(target);
      EXPECT_TRUE(values_of(result) == generated(20'000, [](int at) { return at + 21; }));
    });
  }
}

TEST(chain, refuses_to_run_once_moved_from) {
  auto work = array<int>(3) | step<change>(1);
  const auto taken = std::move(work);
  EXPECT_EQ(message_of<error>([&] { return work.run(device::open("cpu")); }),
            "sheen: this chain, or a part of it, was moved from");
}

TEST(chain, names_the_line_that_needs_a_missing_feature) {
  const simulated_driver driver({.wide_types = false});
  const device narrow = device::open("vulkan");
  const auto wide = array<int>(3) | step<adjust>(7, settings{}, array<int>(1), array<int, 0>(0));
  const std::string message = message_of<error>([&] { return wide.run(narrow); });
  EXPECT_TRUE(contains(message, "kernel 'adjust' needs "));
  EXPECT_TRUE(contains(message, "chain_test.cpp:"));
  EXPECT_TRUE(contains(message, "devices that have it: cpu"));
  EXPECT_EQ(values_of((array<int>(1) | step<change>(2)).run(narrow)), std::vector{2});
  EXPECT_EQ(values_of((array<int, 2>(2, 2) | step<change>(0).over(1, 1)).run(narrow)), std::vector{0});
}

}  // namespace
