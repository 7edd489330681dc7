// Unusual elements and functions in the algorithms.
#include <sheen/sheen.hpp>

#include <complex>
#include <numeric>

#include "numbers.hpp"
#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace element_types {

using sheen::array;
using namespace sheen::test;

constexpr int size = 3000;

int mixed(int i) { return i * 7919 % 1009; }

/// Too large for blocks, and for a whole group's totals in shared memory.
struct record {
  std::array<int, 40> fields;
  bool operator==(const record&) const = default;
};

record added(const record& a, const record& b) {
  record sum = a;
  for (int i = 0; i < 40; ++i) sum.fields[i] += b.fields[i];
  return sum;
}

record spread(int x) {
  record made{};
  made.fields[x % 40] = x;
  return made;
}

struct within {
  int low, high;
  bool operator()(int x, float weight) const { return x >= low && x < high && weight > 1; }
};

struct halve_whole {
  int operator()(int x) const { return x / 2; }
};

struct halve : halve_whole {
  using halve_whole::operator();
  float operator()(float x) const { return x / 2; }
};

struct hides_whole : halve_whole {
  float operator()(sheen::index<1> at, float x) const { return (x / 2) + float(at.x); }
};

struct under {
  bool operator()(int x, float limit, int slack = 0) const { return float(x - slack) < limit; }
};

/// It has a loop, and takes a view, so that it is inlined wherever it is called.
int steps_to_one(int start, std::span<const int> weights) pre(start > 0) {
  int steps = 0;
  for (int x = start; x != 1; x = x % 2 == 0 ? x / 2 : (3 * x) + 1) steps += weights[x % 4];
  return steps;
}

class elements : public on_every_device {
 protected:
  const std::vector<int> values = generated(size, mixed);
  const array<int> a{values};
};

TEST_P(elements, narrow_ones_are_promoted_only_by_their_operator) {
  const std::vector bytes = generated(size, [](int i) { return std::uint8_t(mixed(i)); });
  const array<std::uint8_t> narrow(bytes);
  EXPECT_EQ(sheen::reduce(narrow, 1).run(target).value(), std::accumulate(bytes.begin(), bytes.end(), 1));
  std::vector expected = bytes;
  std::inclusive_scan(bytes.begin(), bytes.end(), expected.begin(), std::bit_xor<std::uint8_t>());
  EXPECT_EQ(values_of(sheen::inclusive_scan(narrow, std::bit_xor<std::uint8_t>()).run(target)), expected);
}

TEST_P(elements, may_be_large) {
  const std::vector records = generated(size, [](int i) { return spread(mixed(i)); });
  EXPECT_TRUE((a | sheen::map<spread>() | sheen::reduce<added>()).run(target).value() ==
              std::accumulate(records.begin(), records.end(), record{}, added));
}

TEST_P(elements, may_be_standard_classes_under_generic_lambdas) {
  const auto total = a | sheen::map([](auto x) { return std::complex<float>(x, -x % 3); }) |
                     sheen::reduce([](const auto& x, const auto& y) { return x + y; });
  const int remainders =
      std::transform_reduce(values.begin(), values.end(), 0, std::plus<>(), [](int x) { return -x % 3; });
  EXPECT_EQ(total.run(target).value(),
            std::complex<float>(std::accumulate(values.begin(), values.end(), 0), remainders));
  EXPECT_EQ(sheen::reduce(a, std::ranges::max).run(target).value(), std::ranges::max(values));
}

TEST_P(elements, may_come_from_a_dear_stage) {
  const std::array weights{1, 2, 3, 4};
  const auto scan_of = [&](const array<int>& from) {
    return (from + 1) | sheen::map<steps_to_one>(array<int>(weights)) | sheen::inclusive_scan();
  };
  std::vector expected = generated(size, [&](int i) { return steps_to_one(values[i] + 1, weights); });
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  EXPECT_EQ(values_of(scan_of(a).run(target)), expected);

  const array<int> with_zero(generated(size, [](int i) { return i == 37 || i == 2000 ? -1 : 5; }));
  const auto failing = scan_of(with_zero);
  EXPECT_TRUE(
      contains(message_of<sheen::contract_violation>([&] { return values_of(failing.run(target)); }), "element 37"));
}

TEST_P(elements, of_a_zip_are_filtered_together_by_an_object) {
  const array<float> weights(generated(size, [](int i) { return float(i % 3); }));
  std::vector<std::tuple<int, float>> expected;
  for (int i = 0; i < size; ++i) {
    if (within{100, 200}(values[i], float(i % 3))) expected.emplace_back(values[i], i % 3);
  }
  EXPECT_EQ(values_of((sheen::zip(a, weights) | sheen::filter(within{100, 200})).run(target)), expected);
}

TEST_P(elements, reach_the_call_operator_that_the_host_would_call) {
  EXPECT_EQ(values_of((a | sheen::map(halve())).run(target)), generated(size, [&](int i) { return values[i] / 2; }));
  static_assert(sheen::detail::call_operator_of(^^hides_whole) == ^^hides_whole::operator());
  EXPECT_EQ(sheen::count_if(a, under(), 2.5F).run(target).value(),
            std::ranges::count_if(values, [](int x) { return x <= 2; }));
}

TEST_P(elements, in_floating_point_add_up_alike_in_every_run) {
  const std::vector terms = generated(100'000, [](int i) { return 1.0F / float(mixed(i) + 1); });
  const auto total = sheen::sum(array<float>(terms));
  const float first = total.run(target).value();
  EXPECT_NEAR(first, std::accumulate(terms.begin(), terms.end(), 0.0), 1e-3);
  for (int again = 0; again < 5; ++again) EXPECT_EQ(total.run(target).value(), first);
}

INSTANTIATE_TEST_SUITE_P(devices, elements, testing::Values("cpu", "vulkan", "checked"), setup_name);

}  // namespace element_types
