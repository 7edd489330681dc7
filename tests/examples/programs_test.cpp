// The material point simulation, the sparse solver and the group-by.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <sheen/npy.hpp>

#include "common/image_codec.hpp"
#include "groupby/table.hpp"
#include "groupby/totals.hpp"
#include "mpm/reference.hpp"
#include "mpm/simulation.hpp"
#include "program.hpp"
#include "sparse/matrix_market.hpp"
#include "support/every_device.hpp"

namespace examples::test {
namespace {

class whole_programs : public sheen::test::on_every_device {};

TEST_P(whole_programs, particles_move_as_in_plain_loops) {
  const mpm::world world = mpm::world_of(24);
  const std::vector<mpm::particle> start = mpm::first_scene(24), expected = mpm::simulate_on_host(start, world, 40);
  const auto moved = mpm::simulate(sheen::array<mpm::particle>(start), world, 40, target);
  EXPECT_GT(mpm::largest_difference(start, expected), 0.1F);
  EXPECT_LT(mpm::largest_difference(moved.host(), expected), 1e-3F);
}

TEST_P(whole_programs, jelly_is_drawn_over_water_and_the_top_row_comes_first) {
  const mpm::particle water{{0.3F, 0.8F}, {1, 0}, {}, mpm::identity, 0}, jelly{{0.3F, 0.8F}, {}, {}, mpm::identity, 60};
  mpm::particle low = water;
  low.position = {0.8F, 0.1F};
  const auto picture = mpm::draw(sheen::array<mpm::particle>{water, jelly, low}, 5, target);
  std::vector<rgb> expected(25, rgb{16, 24, 32});
  expected[(1 * 5) + 1] = {240, 110, 70};
  expected[(4 * 5) + 3] = {64, 160, 255};
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(picture.host()), std::as_bytes(std::span(expected))));
}

/// Of the Laplace operator on a square.
sparse::matrix five_points(int side) {
  std::vector<sparse::entry> entries;
  for (int row = 0; row < side * side; ++row) {
    entries.push_back({row, row, 4});
    for (const int other : {row % side > 0 ? row - 1 : -1, row - side}) {
      if (other >= 0) entries.insert(entries.end(), {{row, other, -1}, {other, row, -1}});
    }
  }
  return sparse::compressed(side * side, std::move(entries));
}

TEST_P(whole_programs, the_solver_finds_the_vector_that_made_the_right_side) {
  const sparse::matrix a = five_points(13);
  std::vector<double> wanted, b;
  for (int row = 0; row < a.rows(); ++row) wanted.push_back((row * 7 % 11) - 5);
  const sheen::array<double> x(wanted);
  for (int row = 0; row < a.rows(); ++row) b.push_back(a.row_times(row, x));
  const sparse::solution found = sparse::solve(a, sheen::array<double>(b), 1e-12, 1000, target);
  EXPECT_TRUE(found.has_converged);
  EXPECT_LT(found.iterations, 100);
  for (int row = 0; row < a.rows(); ++row) EXPECT_NEAR(found.x[row], wanted[row], 1e-9);
}

TEST_P(whole_programs, an_iteration_of_the_solver_is_at_most_five_dispatches) {
  if (GetParam() != "cpu" && GetParam() != "vulkan") GTEST_SKIP() << "its dispatches are split or counted otherwise";
  const sparse::matrix a = five_points(200);
  const auto dispatches_for = [&](int iterations) {
    const auto start = target.counters();
    EXPECT_EQ(sparse::solve(a, sheen::array<double>(a.rows(), 1.0), 0, iterations, target).iterations, iterations);
    return (target.counters() - start).dispatches;
  };
  EXPECT_LE(dispatches_for(30) - dispatches_for(10), 5U * 20);
}

TEST_P(whole_programs, the_solver_tells_a_matrix_that_is_not_positive_definite) {
  const sparse::matrix a = sparse::compressed(2, {{0, 0, 1}, {1, 1, -3}});
  EXPECT_THROW(sparse::solve(a, sheen::array<double>{1.0, 1.0}, 1e-9, 9, target), std::runtime_error);
}

TEST_P(whole_programs, the_top_ten_are_those_of_a_stable_sort) {
  constexpr int key_count = 300;
  std::vector<int> keys;
  std::vector<std::int64_t> amounts;
  std::vector<groupby::group> expected(key_count);
  for (int key = 0; key < key_count; ++key) expected[key].key = key;
  for (int row = 0; row < 5000; ++row) {
    groupby::group& own = expected[keys.emplace_back(row * row % key_count)];
    own.total += amounts.emplace_back(((row % 5) - 1) * 3'000'000'000LL);
    ++own.rows;
  }
  std::ranges::stable_sort(expected, std::greater(), &groupby::group::total);
  expected.resize(10);
  const auto top =
      groupby::top_groups(sheen::array<int>(keys), sheen::array<std::int64_t>(amounts), key_count, 10, target);
  EXPECT_TRUE(std::ranges::equal(top.host(), expected));
}

INSTANTIATE_TEST_SUITE_P(on, whole_programs, sheen::test::every_setup(), sheen::test::setup_name);

template <class Parse> std::string refusal_by(Parse parse, const std::string& text) {
  try {
    static_cast<void>(parse(text));
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "none";
}

TEST(matrix_market, names_the_line_and_the_cause) {
  const std::string head = "%%MatrixMarket matrix coordinate real general\n";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "line 1: it does not start with '%%MatrixMarket matrix'"},
           {"%%MatrixMarket matrix array real general\n", "line 1: the matrix must be in the form 'coordinate'"},
           {head + "2 3 4\n", "line 2: the matrix is not square"},
           {head + "2 2 2\n1 1 1\n", "line 3: the file ends after 1 of its 2 entries"},
           {head + "2 2 2\n1 1 1\n3 1 1\n", "line 4: a row must be a number from 1 to 2, not '3'"},
           {head + "1 1 1\n1 1 1 0\n", "line 3: it has more numbers than it should"},
           {head + "2 2 2\n1 1 1\n2 1 1\n", "the matrix is not symmetric in row 2 and column 1"}})
    EXPECT_EQ(refusal_by(sparse::parse_matrix_market, text), cause);
}

TEST(csv, names_the_line_and_the_cause) {
  const auto parse = [](const std::string& text) { return groupby::parse_table(text, "k", "v"); };
  EXPECT_EQ(refusal_by(parse, "k,w\n"), R"(line 1: one column must be named 'v', but the names are "k", "w")");
  EXPECT_EQ(refusal_by(parse, "k,v\n\"a\nb\",1\nc,1,2\n"), "line 4: it has 3 cells, and the first line 2");
  EXPECT_EQ(refusal_by(parse, "k,v\n\"a,1\n"), "line 2: a quotation mark is not closed");
  EXPECT_TRUE(refusal_by(parse, "k,v\na,\"1,000\"\n").starts_with("line 2: '1,000' is not an amount"));
}

class from_files : public program_test, public testing::WithParamInterface<const char*> {
 protected:
  void put_text(const fs::path& name, const std::string& text) const { put(name, {text.begin(), text.end()}); }
};

TEST_P(from_files, mpm_writes_a_picture_for_each_frame) {
  const outcome result = run("mpm", {"--size", "16", "--frames", "2", "--output", "é", "--device", GetParam()});
  ASSERT_EQ(result.status, 0) << result.output;
  EXPECT_EQ(decode_image(read_file(folder / "é/mpm_000.png")).rows, 32);
  EXPECT_NE(text_of("é/mpm_000.png"), text_of("é/mpm_001.png"));
}

TEST_P(from_files, sparse_solves_a_file_as_windows_saves_it) {
  put_text(
      "a b.mtx",
      "\xEF\xBB\xBF%%MatrixMarket matrix coordinate real symmetric\r\n% é\r\n2 2 3\r\n1\t1\t4\r\n2 1 1\r\n2 2 3e0");
  sheen::write_npy(folder / "b.npy", sheen::array<double>{6.0, 7.0});
  const outcome result = run("sparse", {"a b.mtx", "--right-side", "b.npy", "--output", ".", "--device", GetParam()});
  ASSERT_EQ(result.status, 0) << result.output;
  const auto x = sheen::read_npy<double>(folder / "solution.npy");
  EXPECT_NEAR(x[0], 1, 1e-9);
  EXPECT_NEAR(x[1], 2, 1e-9);
}

TEST_P(from_files, groupby_adds_exact_decimals) {
  put_text("sales.csv", "\xEF\xBB\xBFtown;price\r\nMalmö;0,1\r\n\"A;B\";-2\r\nMalmö;0,25\r\n");
  const outcome result = run("groupby", {"sales.csv", "--by", "town", "--sum", "price", "--device", GetParam()});
  EXPECT_EQ(result.status, 0);
  EXPECT_TRUE(result.says(" 0.35          2  Malmö\n               -2.00          1  A;B\n3 rows in 2 groups"));
}

INSTANTIATE_TEST_SUITE_P(on, from_files, devices(), device_label);

}  // namespace
}  // namespace examples::test
