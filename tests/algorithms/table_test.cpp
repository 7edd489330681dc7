// Every algorithm against every kind of input and of argument, but for the plain arrays of properties_test.cpp. It is
// part of deferred_test.cpp, whose kernels it shares. A refusal is checked in the plan, which generates no kernel.
#include <sheen/sheen.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace table {

using sheen::array;
using std::vector;
using namespace sheen::test;

using pair = std::tuple<int, int>;

template <class Chain> constexpr bool is_refused = false;
template <class... Steps> constexpr bool is_refused<sheen::chain<Steps...>> =
    !sheen::detail::planning_of<Steps...>.problem.none();

// These take a number, or the two of a zip.
constexpr auto total = [](auto... parts) { return (parts + ...); };
constexpr auto is_odd = [](auto... parts) { return (parts + ...) % 2 != 0; };

int total_of(int x) { return x; }
int total_of(pair x) { return std::apply(total, x); }

bool is_large(int x, int limit) { return 8 * x > limit; }
bool is_listed(int x, std::span<const int> listed) { return x == listed[0] || x == listed.back(); }
[[= sheen::stage]] int argument_at(sheen::index<1> at, std::span<const int> /*input*/, std::span<const int> argument) {
  return argument[at.x];
}

enum takes { anything, numbers, tuples };

/// Matrices of one shape, and their elements.
struct operands {
  operands(int height, int width) : rows(height), columns(width) {}

  int rows, columns, count = rows * columns;
  vector<int> firsts = generated(count, [](int i) { return (i * 7 + 3) % 11; });
  vector<int> remainders = generated(count, [this](int i) { return firsts[i] % 8; });
  vector<int> seconds = generated(count, [](int i) { return (i * 5 + 1) % 13; });
  vector<int> places = generated(count, [this](int i) { return i * 7 % count / 2; });
  vector<int> weights = generated(columns, [](int i) { return i - 2; });
  array<int, 2> a{firsts, rows, columns}, b{seconds, rows, columns}, positions{places, rows, columns};
  vector<pair> pairs = generated(count, [this](int i) { return pair(firsts[i], seconds[i]); });

  template <class T> vector<T> scattered(const vector<T>& values, vector<T> base) const {
    for (int i = 0; i < count; ++i) base[places[i]] = values[i];
    return base;
  }
};

/// Calls `row(takes, name, fragment, host)`, where `host` gives the right result for a vector of the input's elements.
/// `other` is a second operand with such elements.
template <class T> void each_algorithm(const operands& with, const auto& other, const vector<T>& others, auto row) {
  const int count = with.count, columns = with.columns;
  const auto odd = [](T x) { return total_of(x) % 2 != 0; };
  const auto scanned = [](const auto& x, int shift) {
    return generated(int(x.size()), [&](int i) { return std::reduce(x.begin(), x.begin() + i + shift); });
  };
  const auto counted = [](const auto& x, int bins, int width) {
    return generated(bins, [&](int bin) { return int(std::ranges::count(x, bin, [&](int y) { return y / width; })); });
  };
  const auto products = [&](const auto& x) {
    return generated(with.rows, [&](int y) {
      return std::inner_product(with.weights.begin(), with.weights.end(), x.begin() + (y * columns), 0);
    });
  };
  constexpr std::integral_constant<takes, anything> any;
  constexpr std::integral_constant<takes, numbers> number;
  constexpr std::integral_constant<takes, tuples> tuple;

  row(any, "map", sheen::map(total),
      [&](const auto& x) { return generated(count, [&](int i) { return total_of(x[i]); }); });
  row(tuple, "elements", sheen::elements<1>(),
      [&](const auto& x) { return generated(count, [&](int i) { return std::get<1>(x[i]); }); });
  row(number, "sum", sheen::sum(), [](const auto& x) { return vector{std::reduce(x.begin(), x.end())}; });
  row(number, "sum along an axis", sheen::sum(sheen::axis{1}), [&](const auto& x) {
    return generated(with.rows, [&](int y) { return std::reduce(&x[y * columns], &x[y * columns] + columns); });
  });
  row(any, "min", sheen::min(), [](const auto& x) { return vector{std::ranges::min(x)}; });
  row(number, "dot", sheen::dot(with.b),
      [&](const auto& x) { return vector{std::inner_product(x.begin(), x.end(), with.seconds.begin(), 0)}; });
  row(any, "count_if", sheen::count_if(is_odd),
      [&](const auto& x) { return vector{int(std::ranges::count_if(x, odd))}; });
  row(any, "is_sorted", sheen::is_sorted(), [](const auto& x) { return vector{std::ranges::is_sorted(x)}; });
  row(number, "inclusive_scan", sheen::inclusive_scan(), [&](const auto& x) { return scanned(x, 1); });
  row(number, "exclusive_scan", sheen::exclusive_scan(0), [&](const auto& x) { return scanned(x, 0); });
  row(any, "filter", sheen::filter(is_odd), [&](auto x) { return std::erase_if(x, std::not_fn(odd)), x; });
  row(any, "sort", sheen::sort(), [](auto x) { return std::sort(x.begin(), x.end()), x; });
  row(number, "histogram", sheen::histogram(5), [&](const auto& x) { return counted(x, 5, 1); });
  row(number, "histogram with limits", sheen::histogram(4, 0, 12), [&](const auto& x) { return counted(x, 4, 3); });
  row(any, "gather", sheen::gather(with.positions),
      [&](const auto& x) { return generated(count, [&](int i) { return x[with.places[i]]; }); });
  row(any, "scatter", sheen::scatter(with.positions, count),
      [&](const auto& x) { return with.scattered(x, vector<T>(count)); });
  row(any, "scatter onto a base", sheen::scatter(with.positions, other),
      [&](const auto& x) { return with.scattered(x, others); });
  row(any, "concatenate", sheen::concatenate(other), [&](auto x) { return x.append_range(others), x; });
  row(any, "slice", sheen::slice(0, with.rows / 2), [&](auto x) { return x.resize(with.rows / 2 * columns), x; });
  row(any, "row", sheen::row(0), [&](auto x) { return x.resize(columns), x; });
  row(any, "transpose", sheen::transpose(), [&](const auto& x) {
    return generated(count, [&](int i) { return x[(i % with.rows * columns) + (i / with.rows)]; });
  });
  row(number, "matvec", sheen::matvec(array<int>(with.weights)), products);
  row(number, "matmul", sheen::matmul(array<int, 2>(with.weights, columns, 1)), products);
}

class every_algorithm : public on_every_device {
 protected:
  auto result(const auto& chain) const { return values_of(chain.run(target)); }

  /// `apply(fragment, size)` is the chain to run, whose input has the elements `values`.
  template <class T>
  void expect_all(const operands& with, const auto& other, const vector<T>& values, const auto& apply) const {
    each_algorithm(with, other, values, [&](auto taken, const char* name, const auto& fragment, const auto& host) {
      SCOPED_TRACE(testing::Message() << name << " of " << with.rows << " x " << with.columns);
      if constexpr (taken == (std::is_same_v<T, pair> ? numbers : tuples)) {
        static_assert(is_refused<decltype(apply(fragment, 0))>);
      } else if constexpr (!std::is_void_v<decltype(apply(fragment, 0))>) {
        if (with.count == 0 && (name == std::string_view("min") || name == std::string_view("row"))) {
          EXPECT_THROW(result(apply(fragment, 0)), sheen::error);
        } else {
          const auto expected = host(values);
          EXPECT_EQ(result(apply(fragment, int(expected.size()))), expected);
        }
      }
    });
  }

  const std::array<operands, 3> all{operands(0, 3), operands(1, 1), operands(13, 9)};
};

TEST_P(every_algorithm, takes_fused_stages) {
  for (const operands& with : all) {
    const auto fused = with.a % 8;
    expect_all(with, fused, with.remainders, [&](const auto& fragment, int) { return fused | fragment; });
  }
}

TEST_P(every_algorithm, takes_a_zip_as_tuples_or_refuses_it) {
  for (const operands& with : all) {
    const auto zipped = sheen::zip(with.a, with.b);
    expect_all(with, zipped, with.pairs, [&](const auto& fragment, int) { return zipped | fragment; });
  }
}

TEST_P(every_algorithm, is_a_fragment_that_can_be_an_argument) {
  for (const operands& with : all) {
    expect_all(with, with.a % 8, with.remainders, [&](const auto& fragment, int size) {
      if constexpr (!std::is_same_v<decltype(fragment), const decltype(sheen::is_sorted())&>)
        return with.a | sheen::step<argument_at>(sheen::map(std::modulus<>(), 8) | fragment).over(size);
    });
  }
}

TEST_P(every_algorithm, takes_a_chain_as_its_second_operand) {
  const operands& with = all.back();
  const auto small = with.positions % 8;
  const array<int, 2> stored = small.run(target);
  EXPECT_EQ(result(with.a | sheen::gather(small)), result(with.a | sheen::gather(stored)));
  EXPECT_EQ(result(with.a | sheen::scatter(small, 8)), result(with.a | sheen::scatter(stored, 8)));
  EXPECT_EQ(result(with.a | sheen::matmul(sheen::transpose(small))),
            result(with.a | sheen::matmul(sheen::transpose(stored).run(target))));
  using zipped = decltype(sheen::zip(with.a, with.b));
  static_assert(is_refused<decltype(with.a | sheen::gather(std::declval<zipped>()))>);
  static_assert(is_refused<decltype(with.a | sheen::scatter(std::declval<zipped>(), 8))>);
  static_assert(is_refused<decltype(with.a | sheen::concatenate(std::declval<zipped>()))>);
  static_assert(is_refused<decltype(with.a | sheen::dot(std::declval<zipped>()))>);
  static_assert(is_refused<decltype(std::declval<zipped>() | sheen::concatenate(with.a))>);
  static_assert(is_refused<decltype(with.a | sheen::sort_by_key())>);
}

TEST_P(every_algorithm, that_calls_a_function_binds_every_kind_of_argument) {
  const operands& with = all.back();
  const int sum = std::reduce(with.firsts.begin(), with.firsts.begin() + with.columns);
  vector<int> large = with.firsts;
  std::erase_if(large, [&](int x) { return !is_large(x, sum); });
  const auto expect_large = [&](const auto& limit) {
    EXPECT_EQ(result(with.a | sheen::filter<is_large>(limit)), large);
    EXPECT_EQ(result(sheen::count_if<is_large>(with.a, limit)), vector{int(large.size())});
  };
  const auto fragment = sheen::row(0) | sheen::sum();
  expect_large(array<int, 0>(sum));
  expect_large(with.a | fragment);
  expect_large(fragment);
  EXPECT_EQ(result(with.a | sheen::any_of<is_listed>(sheen::row(0))), vector{true});
  EXPECT_EQ(result(with.a | sheen::any_of<is_listed>(array<int>(vector{-1, 11}))), vector{false});
}

TEST_P(every_algorithm, that_takes_positions_reports_one_into_nothing) {
  const operands &none = all[0], &with = all.back();
  const auto failure = [&](const auto& chain) {
    return message_of<sheen::contract_violation>([&] { return result(chain); });
  };
  EXPECT_TRUE(contains(failure(with.a | sheen::scatter(with.positions, 0)), "element 0"));
  EXPECT_TRUE(contains(failure(with.a | sheen::scatter(with.positions, none.a)), "element 0"));
  EXPECT_TRUE(contains(failure(none.a | sheen::gather(with.positions)), "element 0"));
}

INSTANTIATE_TEST_SUITE_P(devices, every_algorithm, testing::Values("cpu", "vulkan", "checked"), setup_name);

}  // namespace table
