// Where SPIR-V and Vulkan differ from C++ by default, and pointers, which they lack. The host gives the right results.
#include <sheen/sheen.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "support/checks.hpp"
#include "support/simulated_driver.hpp"

namespace {

using namespace sheen;
using namespace sheen::test;

class results : public testing::Test {
 protected:
  template <auto Stage, class T> void check(const std::vector<T>& inputs, auto... arguments) {
    const auto got = values_of((array<T>(inputs) | step<Stage>(arguments...)).run(target));
    for (std::size_t i = 0; i < inputs.size(); ++i) EXPECT_EQ(got[i], Stage(inputs[i], arguments...)) << "at " << i;
  }

  const device target = device::open("vulkan");
  const std::vector<int> counting = generated(67, [](int at) { return at; });
};

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// A float that equals another only if it has the same sign, or if both are NaN.
struct exactly {
  float value;
  bool operator==(const exactly& other) const {
    return std::isnan(value) ? std::isnan(other.value)
                             : value == other.value && std::signbit(value) == std::signbit(other.value);
  }
};

[[= stage]] std::array<int, 5> divide(int x, int divisor) {
  return {x % 768, x % divisor, x / divisor, x != 0 ? 1000 / x : 7, x == 0 || 1000 % x > 3};
}

TEST_F(results, division_truncates_and_stays_behind_its_guard) {
  check<divide>(std::vector{-1, 0, 1, -769, 769, INT_MIN, INT_MAX}, -7);
}

[[= stage]] std::array<std::int64_t, 6> narrow(std::uint8_t x, int count) {
  std::int8_t sum = x;
  sum += 100;
  std::uint16_t product = x;
  product *= 1000;
  return {x >> count, sum, product, std::uint32_t(std::int8_t(x)), std::int64_t(std::uint64_t(sum)), ~x};
}

TEST_F(results, narrow_types_are_promoted_and_cut) {
  check<narrow>(std::vector<std::uint8_t>{0, 1, 127, 128, 200, 255}, 9);
}

[[= stage]] std::array<std::uint64_t, 5> bits(std::uint64_t x) {
  const int count = int(x % 128) - 64;
  return {std::uint64_t(std::popcount(x)), std::uint64_t(std::countl_zero(x)), std::uint64_t(std::countr_zero(x)),
          std::rotl(x, count), std::rotr(std::uint32_t(x), count)};
}

TEST_F(results, bits_of_64_bit_values_are_counted_and_rotated) {
  check<bits>(
      std::vector<std::uint64_t>{0, 32, 64, 96, 1ULL << 40, ~0ULL, 0x8000'0001'0000'0040, 0x1234'5678'9ABC'DEF1});
}

[[= stage]] std::array<exactly, 9> floats(float x, float large, float zero) {
  return {{{(x + large) - large},
           {x * zero},
           {x * 0},
           {x + 0},
           {x - x},
           {x * x - 1},
           {std::round(x)},
           {std::fmod(x, 3.0f)},
           {std::min(x, 1.0f)}}};
}

TEST_F(results, floats_are_not_reordered_or_contracted) {
  check<floats>(std::vector{1.0f, 1.0000001f, -0.0f, -1.0f, 2.5f, -2.5f, 0.49999997f, 1e10f, infinity, not_a_number},
                1e10f, 0.0f);
}

[[= stage]] std::array<bool, 9> compare(float x, float y) {
  return {x == y, x != y, x<y, x <= y, x> y, x >= y, !(x < y), bool(x), x != x};
}

TEST_F(results, only_not_equal_holds_for_a_nan) {
  check<compare>(std::vector{0.0f, -0.0f, 0.5f, 1.0f, 2.0f, not_a_number}, 1.0f);
}

[[= stage]] std::array<float, 4> functions(float x) {
  return {std::pow(-2.0f, std::floor(x) + 2), std::log(x), std::tanh(x - 1), std::sin(100 * x)};
}

TEST_F(results, functions_are_accurate_where_a_driver_is_not) {
  const std::vector inputs{1.0001f, 0.9999f, 8.5f};
  const auto got = values_of((array<float>(inputs) | step<functions>()).run(target));
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (int which = 0; which < 4; ++which) EXPECT_FLOAT_EQ(got[i][which], functions(inputs[i])[which]) << which;
  }
}

[[= stage]] std::array<exactly, 4> round_trips(int x) {
  const float small = float(x % 3) / 4;
  return {{{float(int(float(x)) - x)},
           {float(unsigned(float(unsigned(x))) - unsigned(x))},
           {float(int(small))},
           {float(long(small))}}};
}

TEST_F(results, conversions_there_and_back_still_round) {
  check<round_trips>(std::vector{16'777'217, 123'456'789, -16'777'219, -1001});
}

constexpr int wide_line = __LINE__ + 1;
[[= stage]] double wide(double x) { return x * 0.1 + float(x) * 0.1; }

TEST_F(results, doubles_are_never_narrowed) { check<wide>(std::vector{1.0, 1 + 0x1p-40, -3e30}); }

TEST(features, a_device_without_doubles_names_the_line_that_needs_them) {
  const simulated_driver driver({.wide_types = false});
  const device target = device::open("vulkan");
  const auto run = [&] { return values_of((array<double>(std::vector{1.0}) | step<wide>()).run(target)); };
  EXPECT_TRUE(
      contains(message_of<error>(run), "double (shaderFloat64) at results_test.cpp:" + std::to_string(wide_line)));
}

[[= stage]] int fresh(int x) {
  int total = 0;
  for (int pass = 0; pass < x % 5; ++pass) {
    int counts[3] = {1};
    int sum = 2;
    counts[(x + pass) % 3] += sum += pass;
    total = total * 7 + counts[0] + 2 * counts[1] + 3 * counts[2];
  }
  return total;
}

TEST_F(results, a_variable_starts_afresh_on_each_pass) { check<fresh>(counting); }

struct pixel {
  std::uint8_t r, g, b;
  bool operator==(const pixel&) const = default;
};

struct padded {
  double weight;
  bool is_set;
  bool operator==(const padded&) const = default;
};

struct record {
  padded head;
  pixel colour;  // Scalar block layout would put it in the padding of `head`.
  std::int16_t depth;
  bool operator==(const record&) const = default;
};

[[= stage]] pixel rotate(pixel p) { return {p.g, p.b, p.r}; }
[[= stage]] record change(record r, record other) {
  return {{r.head.weight + other.head.weight, !r.head.is_set}, rotate(r.colour), std::int16_t(other.depth - r.depth)};
}

TEST_F(results, structs_have_the_hosts_layout_and_bytes_keep_their_neighbours) {
  const auto colour = [](int at) { return pixel{std::uint8_t(at), std::uint8_t(3 * at), std::uint8_t(~at)}; };
  for (const int count : {1, 2, 3, 5, 1001}) check<rotate>(generated(count, colour));
  const auto records =
      generated(9, [&](int at) { return record{{at / 3.0, at % 2 == 0}, colour(at), std::int16_t(-at)}; });
  check<change>(records, records[4]);
}

#pragma pack(push, 1)
struct packed {
  char tag;
  int low, high;
};
#pragma pack(pop)

const int& odd_or_second(const int& first, const int& second) {
  if (first > 9) {
    if (first % 2 == 1) return first;
  }
  return second;
}

[[= stage]] int unaligned(const packed& p) { return odd_or_second(p.low, p.high); }

TEST_F(results, a_reference_may_lead_into_a_packed_struct) {
  check<unaligned>(generated(21, [](int at) { return packed{'x', at, -1000 * at}; }));
}

struct large {
  int values[40];
};

[[= stage]] int pick(int x, large table) { return table.values[x % 40]; }

TEST_F(results, a_large_argument_comes_from_a_buffer) {
  large table{};
  for (int i = 0; i < 40; ++i) table.values[i] = i * i;
  check<pick>(counting, table);
}

void add_twice(int& to, const int& amount) {
  to += amount;
  to += amount * (to > 9 ? 3 : 1);
}

[[= stage]] int aliases(int x) {
  int a[3] = {x, x + 1, x + 2};
  add_twice(x, x);
  add_twice(a[0], a[1]);
  add_twice(a[x % 3], a[x % 2]);
  return x + 3 * a[0] + 5 * a[1] + 7 * a[2];
}

TEST_F(results, two_references_may_be_one_object) { check<aliases>(counting); }

template <class Derived> struct term {
  int twice(int i) const {
    const Derived& self = static_cast<const Derived&>(*this);
    return self.at(i) + self.at(i + 1) * (i > 0 ? 3 : 1);
  }
};

struct row : term<row> {
  const int* start;
  int at(int i) const { return start[i]; }
};

[[= stage]] int through_base(int x) {
  const int values[] = {x, x * x, 7};
  return row{{}, values}.twice(x % 2);
}

TEST_F(results, an_empty_base_leads_to_the_pointers_of_its_derived_class) { check<through_base>(counting); }

constexpr int primes[] = {2, 3, 5, 7, 11, 13};

const int* first_above(const int* from, const int* to, int limit) {
  while (from != to && *from <= limit) ++from;
  return from != to ? from : nullptr;
}

[[= stage]] int pointers(int x, std::span<const int> table) {
  int even[4] = {x, 1, 2, 3};
  int odd[4] = {};
  int* source = even;
  int* target = odd;
  for (int pass = 0; pass < x % 4; ++pass) {
    for (int i = 0; i < 4; ++i) target[i] = source[i] + source[3 - i] * pass + 1;
    int* const filled = target;
    target = source;
    source = filled;
  }
  const int* start = x % 3 == 0 ? source : x % 3 == 1 ? primes + 2 : table.data() + x % 5;
  const int* found = first_above(start, start + 4, x / 5);
  return found ? *found * 100 + int(found - start) + (start == even ? 10 : 0) : -1;
}

TEST_F(results, a_pointer_may_lead_to_a_local_a_constant_or_a_buffer) {
  const array<int> table(counting);
  EXPECT_EQ(values_of((table | step<pointers>(table)).run(target)),
            generated(67, [&](int x) { return pointers(x, counting); }));
}

[[= stage]] std::uint8_t grey(pixel p) { return (p.r + 2 * p.g + p.b) / 4; }
[[= stage]] std::uint8_t slope(window<std::uint8_t, 2, 2, mirror> near) {
  return near[-1, 2] - near[2, -1] + near[0, -2];
}
[[= stage]] pixel tint(sheen::index<2> at, std::uint8_t x) {
  return {x, std::uint8_t(x + at.x), std::uint8_t(x + at.y)};
}

TEST_F(results, fused_stages_equal_separate_ones_at_the_borders) {
  for (const auto [rows, columns] : {std::array{1, 1}, {2, 3}, {3, 17}, {4, 64}, {5, 37}}) {
    const auto colour = [](int at) { return pixel{std::uint8_t(at * at), std::uint8_t(at * 37), std::uint8_t(at)}; };
    const array<pixel, 2> image(generated(rows * columns, colour), rows, columns);
    const auto greys = (image | step<grey>()).run(target);
    const auto slopes = (greys | step<slope>()).run(target);
    const auto fused = image | step<grey>() | step<slope>() | step<tint>();
    EXPECT_EQ(values_of(fused.run(target)), values_of((slopes | step<tint>()).run(target))) << columns;
    EXPECT_EQ(values_of(fused.run(target)), values_of(fused.run(device::open("cpu")))) << columns;
  }
}

}  // namespace
