// Lambdas with captures, and arrays within arguments.
#pragma once

#include <sheen/sheen.hpp>

#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace capturing {

using sheen::array;
using sheen::step;
using std::vector;
using namespace sheen::test;

class captures : public on_every_device {};

struct sparse {
  char tag;
  array<int> starts, columns;
  double weight;
  std::array<array<float>, 2> values;
};

[[= sheen::stage]] float row_total(sheen::index<1> row, const sparse& matrix, array<float, 2> x, array<int, 0> offset) {
  float total = float(matrix.tag) + float(matrix.weight) + float(offset.value() + x.extent(1)) + float(x.size());
  for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k)
    total += matrix.values[k % 2][k] * x[1, matrix.columns[k]];
  return total;
}

template <class T> T last_of(const array<T>& table) { return table[table.size() - 1]; }

struct scaler {
  int factor;
  array<int> table;

  [[nodiscard]] auto apply(const array<int>& input, const sheen::device& target) const {
    return sheen::map(input, [*this](int x) { return (x * factor) + last_of(table); }).run(target);
  }
};

[[= sheen::kernel]] void look_up(sheen::group<32> g, const array<int>& in, std::span<int> out, scaler by, int last) {
  for (auto t : g.threads()) {
    if (const int i = (g.x * 32) + t; i < in.extent(0)) out[i] = (by.table[in[i]] * by.factor) + last;
  }
}

TEST_P(captures, of_every_kind_reach_a_stage) {
  const array<int> x{1, 2, 3}, table{10, 20, 30, 40};
  const int constant = 3;
  const auto [rows, columns] = array<char, 2>(5, 7).extents();
  const bool flag = x.size() == 3;
  const double wide = x[0] * 0.5;
  const short& referred = short(x[1]);
  const auto inner = [wide, table](int i) { return table[i] + int(4 * wide); };
  // The order of first use is not that of the declarations, and the constant is never captured.
  const auto all = [=, sum = rows + columns](int i) {
    return (flag ? inner(i) : 0) + referred + (rows * constant) + sum;
  };
  EXPECT_EQ(values_of((x | step(all)).run(target)), (vector{all(1), all(2), all(3)}));
  EXPECT_EQ(values_of(scaler{2, table}.apply(x, target)), (vector{42, 44, 46}));
}

TEST_P(captures, reach_the_functions_of_algorithms) {
  array<int> ranks{2, 0, 3, 1};
  const int modulus = 5;
  const auto product =
      sheen::reduce(array<int>{2, 3, 4}, [=, shift = ranks[0]](auto a, auto b) { return a * b % (modulus + shift); });
  const auto sorted = sheen::sort(array<int>{0, 1, 2, 3}, [ranks](int a, int b) { return ranks[a] < ranks[b]; });
  ranks.edit()[0] = -1;
  EXPECT_EQ(product.run(target).value(), 3);
  EXPECT_EQ(values_of(sorted.run(target)), (vector{1, 3, 0, 2}));
}

TEST_P(captures, a_struct_holds_arrays) {
  const sparse matrix{3, {0, 2, 2, 3}, {0, 2, 1}, 0.5, {{{1, 2, 3}, {4, 5, 6}}}};
  const array<float, 2> x(vector{0, 0, 0, 7, 8, 9}, 2, 3);
  const array<int, 0> offset(100);
  EXPECT_EQ(values_of((sheen::indices(3) | step<row_total>(matrix, x, offset)).run(target)),
            generated(3, [&](int row) { return row_total({row}, matrix, x, offset); }));

  sparse wrong = matrix;
  wrong.columns.edit()[2] = 3;
  const auto result = (sheen::indices(3) | step<row_total>(wrong, x, offset)).run(target);
  EXPECT_TRUE(contains(message_of<sheen::contract_violation>([&] { return result[0]; }), "element 2"));
}

TEST_P(captures, a_kernel_takes_arrays_too) {
  const auto result = (array<int>{2, 0} | step<look_up>(scaler{3, {5, 6, 7}}, 1)).run(target);
  EXPECT_EQ(values_of(result), (vector{22, 16}));
}

INSTANTIATE_TEST_SUITE_P(devices, captures, every_setup(), setup_name);

}  // namespace capturing
