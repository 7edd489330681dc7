// Each algorithm against the standard library's, on seeded data of many sizes. One unit, as they share many kernels.
#include <sheen/sheen.hpp>

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <random>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace properties {

using sheen::array;
using sheen::axis;
using namespace sheen::test;

/// Composition is associative and not commutative. It has padding, and no default constructor.
struct affine {
  affine(std::uint32_t factor, std::uint8_t offset) : scale(factor), shift(offset) {}
  bool operator==(const affine&) const = default;

  std::uint32_t scale;
  std::uint8_t shift;
};

affine then(affine a, affine b) { return {a.scale * b.scale, std::uint8_t((a.shift * b.scale) + b.shift)}; }
bool shifts_less(const affine& a, const affine& b) { return a.shift / 3 < b.shift / 3; }
bool shifts_below(affine a, int limit) { return a.shift < limit; }
bool is_below(int x, int limit) { return x < limit; }

struct rgb {
  std::uint8_t r, g, b;
  bool operator==(const rgb&) const = default;
};

template <class T> bool holds(const std::vector<T>& expected, const auto& result) {
  return std::ranges::equal(result.host(), expected);
}

class algorithms : public on_every_device {
 protected:
  /// Around a block, a run, its powers and a group's runs, as a GPU and a processor have them.
  [[nodiscard]] std::vector<int> sizes(int largest = (1 << 24) + 5) {
    std::vector<int> all{0, 1, 2, int(random_() % 20000)};
    const bool is_gpu = GetParam() == "staged" || GetParam() == "checked";
    for (const int edge :
         is_gpu ? std::vector{16, 64, 256, 2048, 4096, 8192} : std::vector{16, 48, 1040, 2304, 6144, 8320})
      all.append_range(std::array{edge - 1, edge, edge + 1});
    if (GetParam() == "staged") all.push_back((1 << 18) + 3);
    if (!is_gpu) all.push_back(largest);
    return all;
  }

  std::vector<int> numbers(int count, int low = -100, int high = 100) {
    return generated(count, [&](int) { return low + int(random_() % unsigned(high - low + 1)); });
  }

  std::vector<affine> maps(int count) {
    return generated(count, [&](int) {
      const auto bits = std::uint32_t(random_());
      return affine(bits | 1, std::uint8_t(bits >> 9));
    });
  }

  /// Matrices of about so many elements.
  std::vector<std::array<int, 2>> shapes() const {
    std::vector<std::array<int, 2>> all{{0, 3}, {3, 0}, {1, 1}, {31, 33}, {32, 32}, {65, 64}, {2, 3000}, {1100, 3}};
    if (GetParam() == "cpu" || GetParam() == "vulkan") all.push_back({4099, 4096});
    return all;
  }

  auto run(const auto& chain) const { return chain.run(target); }

  std::minstd_rand random_{2026};
};

TEST_P(algorithms, reduce_and_scan_numbers) {
  for (const int size : sizes()) {
    SCOPED_TRACE(size);
    const std::vector values = numbers(size);
    const array<int> a(values);
    EXPECT_EQ(run(sheen::sum(a)).value(), std::accumulate(values.begin(), values.end(), 0));
    EXPECT_EQ(run(sheen::reduce(a, 7, std::plus<>())).value(), std::accumulate(values.begin(), values.end(), 7));
    std::vector<int> expected(size);
    std::inclusive_scan(values.begin(), values.end(), expected.begin());
    EXPECT_TRUE(holds(expected, run(sheen::inclusive_scan(a))));
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 5);
    EXPECT_TRUE(holds(expected, run(sheen::exclusive_scan(a, 5))));
    EXPECT_EQ(run(sheen::dot(a % 8, a)).value(),
              std::inner_product(values.begin(), values.end(), values.begin(), 0, std::plus<>(),
                                 [](int x, int y) { return x % 8 * y; }));
  }
}

/// Pairs, then pairs of pairs, from the first element on.
float tree_sum(std::span<const float> values) {
  if (values.size() < 2) return values.empty() ? 0 : values[0];
  const std::size_t half = std::bit_floor(values.size() - 1);
  return tree_sum(values.first(half)) + tree_sum(values.subspan(half));
}

TEST_P(algorithms, add_floats_in_an_order_that_only_the_length_decides) {
  const sheen::device other = sheen::device::open("cpu");
  for (const int size : sizes((1 << 22) + 5)) {
    SCOPED_TRACE(size);
    const std::vector values =
        generated(size, [&](int) { return std::ldexp(float(random_()) - 1e9F, int(random_() % 9)); });
    const array<float> a(values);
    EXPECT_EQ(run(sheen::sum(a)).value(), tree_sum(values));
    EXPECT_EQ(run(sheen::dot(a, a)).value(), tree_sum(generated(size, [&](int i) { return values[i] * values[i]; })));
    EXPECT_TRUE(holds(values_of(sheen::inclusive_scan(a).run(other)), run(sheen::inclusive_scan(a))));
  }
  for (const auto [rows, columns] : shapes()) {
    const auto some = [&](int count) { return generated(count, [&](int) { return float(random_()) - 1e9F; }); };
    const array<float, 2> matrix(some(rows * columns), rows, columns);
    const array<float> vector(some(columns));
    for (const auto& chain : {matrix | sheen::sum(axis{0}), matrix | sheen::sum(axis{1})})
      EXPECT_TRUE(holds(values_of(chain.run(other)), run(chain))) << rows << " x " << columns;
    const auto product = sheen::matvec(matrix, vector);
    EXPECT_TRUE(holds(values_of(product.run(other)), run(product))) << rows << " x " << columns;
  }
}

TEST_P(algorithms, reduce_and_scan_keep_the_order_of_operands) {
  const affine first(3, 9);
  for (const int size : sizes()) {
    SCOPED_TRACE(size);
    const std::vector values = maps(size);
    const array<affine> a(values);
    EXPECT_TRUE(run(a | sheen::reduce<then>(first)).value() ==
                std::accumulate(values.begin(), values.end(), first, then));
    std::vector expected = values;
    std::inclusive_scan(values.begin(), values.end(), expected.begin(), then);
    EXPECT_TRUE(holds(expected, run(a | sheen::inclusive_scan<then>())));
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), first, then);
    EXPECT_TRUE(holds(expected, run(a | sheen::exclusive_scan<then>(first))));
    if (size == 0) {
      EXPECT_TRUE(contains(message_of<sheen::error>([&] { return run(sheen::min<shifts_less>(a)); }),
                           "min needs at least one element"));
    } else {
      EXPECT_TRUE(run(sheen::min<shifts_less>(a)).value() == std::ranges::min(values, shifts_less));
      EXPECT_TRUE(run(sheen::max<shifts_less>(a)).value() == std::ranges::max(values, shifts_less));
    }
  }
}

TEST_P(algorithms, reduce_along_each_axis) {
  const affine first(3, 9);
  std::vector<std::array<int, 3>> all{{5, 70, 3}};
  for (const auto [rows, columns] : shapes()) all.push_back({rows, 1, columns});
  for (const auto [planes, rows, columns] : all) {
    const std::vector values = maps(planes * rows * columns);
    const array<affine, 3> a(values, planes, rows, columns);
    for (const int along : {0, 1, 2}) {
      const int outer = along == 0 ? 1 : along == 1 ? planes : planes * rows, length = a.extent(along);
      const int inner = along == 0 ? rows * columns : along == 1 ? columns : 1;
      std::vector expected(outer * inner, first);
      for (int i = 0; i < int(values.size()); ++i) {
        affine& total = expected[(i / inner / length * inner) + (i % inner)];
        total = then(total, values[i]);
      }
      const array<affine, 2> result = run(a | sheen::reduce<then>(axis{along}, first));
      EXPECT_TRUE(holds(expected, result)) << planes << " x " << rows << " x " << columns << " along " << along;
      EXPECT_EQ(result.extents(), (std::array{along == 0 ? rows : planes, along == 2 ? rows : columns}));
    }
  }
}

TEST_P(algorithms, test_conditions) {
  for (const int size : sizes()) {
    SCOPED_TRACE(size);
    std::vector values = generated(size, [](int i) { return i / 3; });
    EXPECT_TRUE(run(sheen::is_sorted(array<int>(values))).value());
    if (size > 0) values[random_() % 2 == 0 ? size - 1 : random_() % size] = -1;
    const array<int> a(values);
    EXPECT_EQ(run(sheen::is_sorted(a)).value(), std::ranges::is_sorted(values));
    for (const int limit : {-1, 0, size / 5, size}) {
      const auto below = [&](int x) { return x < limit; };
      EXPECT_EQ(run(sheen::all_of<is_below>(a, limit)).value(), std::ranges::all_of(values, below));
      EXPECT_EQ(run(a | sheen::any_of<is_below>(limit)).value(), std::ranges::any_of(values, below));
      EXPECT_EQ(run(a | sheen::count_if<is_below>(limit)).value(), std::ranges::count_if(values, below));
    }
  }
}

TEST_P(algorithms, filter_keeps_the_order) {
  for (const int size : sizes()) {
    const std::vector values = maps(size);
    const array<affine> a(values);
    for (const int limit : {0, 100, 256}) {
      std::vector<affine> expected;
      std::ranges::copy_if(values, std::back_inserter(expected), [&](affine x) { return shifts_below(x, limit); });
      EXPECT_TRUE(holds(expected, run(a | sheen::filter<shifts_below>(limit)))) << size << " below " << limit;
    }
  }
}

TEST_P(algorithms, sort_by_radix) {
  for (const int size : sizes()) {
    // Made in order and then shuffled, since the host would take longer to sort them than any device.
    std::vector values = generated(size, [&](int i) {
      return int((((std::int64_t{i} << 32) + std::uint32_t(random_() * 2654435761U)) / size) +
                 std::numeric_limits<int>::min());
    });
    std::vector shuffled = values;
    std::ranges::shuffle(shuffled, random_);
    const array<int> a(shuffled);
    EXPECT_TRUE(holds(values, run(sheen::sort(a)))) << size;
    std::ranges::reverse(values);
    EXPECT_TRUE(size > 20000 || holds(values, run(a | sheen::sort(std::greater<>())))) << size;
  }
}

TEST_P(algorithms, sort_by_a_comparison_is_stable) {
  for (const int size : sizes((1 << 21) + 5)) {
    std::vector values = maps(size);
    const auto result = run(array<affine>(values) | sheen::sort<shifts_less>());
    std::ranges::stable_sort(values, shifts_less);
    EXPECT_TRUE(holds(values, result)) << size;
  }
}

TEST_P(algorithms, sort_by_keys_of_other_types_is_stable) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::array special{0.0, -0.0, infinity, -infinity, 5e-324, -5e-324, 1.5, -1.5, 1e300};
  for (const int size : sizes((1 << 21) + 5)) {
    SCOPED_TRACE(size);
    const std::vector keys = generated(size, [&](int) { return special[random_() % special.size()]; });
    std::vector expected = generated(size, [&](int i) { return std::tuple(keys[i], i); });
    std::ranges::stable_sort(expected, {}, [](const auto& each) { return std::get<0>(each); });
    EXPECT_TRUE(holds(
        expected, run(sheen::sort_by_key(array<double>(keys), array<int>(generated(size, [](int i) { return i; }))))));

    std::vector colours =
        generated(size, [&](int i) { return rgb{std::uint8_t(random_()), std::uint8_t(i), std::uint8_t(i >> 8)}; });
    const auto red = [](rgb colour) { return std::int8_t(colour.r); };
    const auto result = run(array<rgb>(colours) | sheen::sort_by(red, std::greater<>()));
    std::ranges::stable_sort(colours, std::greater<>(), red);
    EXPECT_TRUE(holds(colours, result));
  }
}

TEST_P(algorithms, histogram_counts_what_is_within_its_bins) {
  for (const int size : sizes()) {
    const std::vector values = numbers(size, -5, 3005);
    const array<int> a(values);
    std::vector<int> few(10), many(3000), tenths(10);
    for (const int x : values) {
      if (x >= 0 && x < 10) ++few[x];
      if (x >= 0 && x < 3000) ++many[x];
      if (x >= 10 && x <= 2920) ++tenths[std::min((x - 10) / 291, 9)];
    }
    EXPECT_TRUE(holds(few, run(sheen::histogram(a, 10)))) << size;
    EXPECT_TRUE(holds(many, run(sheen::histogram(a, 3000)))) << size;
    EXPECT_TRUE(holds(tenths, run(sheen::histogram(a, 10, 10, 2920)))) << size;
  }
}

TEST_P(algorithms, gather_scatter_and_concatenate) {
  for (const int size : sizes()) {
    SCOPED_TRACE(size);
    const std::vector values = maps(size), others = maps(size / 2 + 1);
    // Mostly in order, which is much quicker to run.
    const std::vector positions =
        generated(size, [&](int i) { return int(((i / 2) + (random_() % 64)) % others.size()); });
    const array<affine> a(values), b(others);
    const array<int> where(positions);
    EXPECT_TRUE(holds(generated(size, [&](int i) { return others[positions[i]]; }), run(sheen::gather(b, where))));

    std::vector onto_zeros(others.size(), affine(0, 0)), onto_others = others;
    for (int i = 0; i < size; ++i) onto_zeros[positions[i]] = onto_others[positions[i]] = values[i];
    EXPECT_TRUE(holds(onto_zeros, run(sheen::scatter(a, where, others.size()))));
    EXPECT_TRUE(holds(onto_others, run(a | sheen::scatter(where, b))));

    std::vector joined = others;
    joined.append_range(values);
    joined.append_range(others);
    EXPECT_TRUE(holds(joined, run(sheen::concatenate(b, a, b))));
  }
}

TEST_P(algorithms, slice_and_transpose) {
  for (const auto [rows, columns] : shapes()) {
    SCOPED_TRACE(testing::Message() << rows << " x " << columns);
    const std::vector values = maps(rows * columns);
    const array<affine, 2> a(values, rows, columns);
    const auto expect_part = [&](const auto& result, int top, int left, int height, int width) {
      EXPECT_TRUE(holds(generated(height * width,
                                  [&](int i) { return values[((top + (i / width)) * columns) + left + (i % width)]; }),
                        result));
    };
    const auto turned = run(sheen::transpose(a));
    EXPECT_EQ(turned.extents(), (std::array{columns, rows}));
    EXPECT_TRUE(
        holds(generated(rows * columns, [&](int i) { return values[(i % rows * columns) + (i / rows)]; }), turned));
    expect_part(run(sheen::slice(a, rows / 3, rows)), rows / 3, 0, rows - (rows / 3), columns);
    expect_part(run(sheen::slice(a, axis{1}, columns / 2, columns)), 0, columns / 2, rows, columns - (columns / 2));
    if (values.empty()) continue;
    expect_part(run(sheen::row(a, rows - 1)), rows - 1, 0, 1, columns);
    expect_part(run(sheen::column(a, columns / 2)), 0, columns / 2, rows, 1);
    EXPECT_TRUE(run(a | sheen::row(0) | sheen::at(columns - 1)).value() == values[columns - 1]);
    EXPECT_EQ(run(sheen::concatenate(a, a)).extents(), (std::array{2 * rows, columns}));
  }
}

TEST_P(algorithms, multiply_matrices) {
  for (const auto [rows, inner] : shapes()) {
    const int columns = rows * inner > 5000 ? 2 : 67;
    const std::vector left = numbers(rows * inner), right = numbers(inner * columns);
    const std::vector expected = generated(rows * columns, [&](int i) {
      int sum = 0;
      for (int k = 0; k < inner; ++k) sum += left[(i / columns * inner) + k] * right[(k * columns) + (i % columns)];
      return sum;
    });
    const array<int, 2> a(left, rows, inner), b(right, inner, columns);
    EXPECT_TRUE(holds(expected, run(sheen::matmul(a, b)))) << rows << " x " << inner;
    EXPECT_TRUE(holds(generated(rows, [&](int i) { return expected[(i * columns) + 1]; }),
                      run(sheen::matvec(a, sheen::column(b, 1)))))
        << rows << " x " << inner;
  }
}

/// A GPU's kernels, whose results must not depend on the size of a subgroup.
class tiles : public algorithms {};

TEST_P(tiles, give_the_same_with_any_subgroups) {
  const sheen::device host = sheen::device::open("cpu");
  const auto agrees = [&](const auto& chain) { return holds(values_of(chain.run(host)), run(chain)); };
  // The last size gives each group several tiles.
  for (const int size : {1, 2049, 4 * 4096, (4 * 4096) + 70, GetParam() == "staged" ? (1 << 23) + 4101 : 3}) {
    SCOPED_TRACE(size);
    const array<int> a(numbers(size, -(1 << 30), 1 << 29)), small(numbers(size));
    EXPECT_EQ(run(sheen::sum(small)).value(), sheen::sum(small).run(host).value());
    EXPECT_EQ(run(sheen::max(a)).value(), sheen::max(a).run(host).value());
    EXPECT_TRUE(agrees(sheen::exclusive_scan(small, 5)));
    EXPECT_TRUE(agrees(a | sheen::filter<is_below>(0)));
    EXPECT_TRUE(agrees(sheen::sort(a)));
    if (size > 20000) continue;
    EXPECT_TRUE(agrees(small | sheen::sort(std::greater<>())));
    EXPECT_TRUE(
        agrees(sheen::inclusive_scan(array<float>(generated(size, [&](int) { return float(random_()) - 1e9F; })))));
  }
}

INSTANTIATE_TEST_SUITE_P(devices, tiles, testing::Values("staged", "checked_1", "checked_8", "checked_128"),
                         setup_name);

// The last two are taken for GPUs.
INSTANTIATE_TEST_SUITE_P(devices, algorithms, testing::Values("cpu", "vulkan", "staged", "checked"), setup_name);

}  // namespace properties
