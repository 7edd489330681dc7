#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <list>
#include <stdexcept>
#include <utility>
#include <vector>

#include <sheen/array.hpp>
#include <sheen/error.hpp>

#include "runtime/memory/host_memory.hpp"
#include "support/checks.hpp"

namespace sheen::test {
namespace {

template <class Array>
concept readable_as_temporary = requires { std::declval<Array>().host(); };
static_assert(readable_as_temporary<array<int>&> && !readable_as_temporary<array<int>>);

TEST(array, copies_any_sized_range) {
  EXPECT_EQ(values_of(array<int>(std::vector{1, 2, 3})), (std::vector{1, 2, 3}));
  EXPECT_EQ(values_of(array<double>(std::list{1, 2})), (std::vector{1.0, 2.0}));
  EXPECT_EQ(values_of(array<bool>(std::vector{true, false, true})), (std::vector{true, false, true}));
  EXPECT_EQ(values_of(array<std::pair<int, char>>(std::array{std::pair(7, 'a')})), std::vector{std::pair(7, 'a')});
}

TEST(array, has_extents_slowest_axis_first) {
  const array<int, 2> image(std::vector{1, 2, 3, 4, 5, 6}, 2, 3);
  EXPECT_EQ(image.extents(), (std::array{2, 3}));
  EXPECT_EQ(image.extent(1), 3);
  EXPECT_EQ(image.size(), 6U);
  EXPECT_THROW(static_cast<void>(image.extent(2)), std::out_of_range);
}

TEST(array, starts_as_zeros_and_is_filled_in_place) {
  array<std::uint16_t, 3> volume(2, 1, 2);
  const std::uint16_t* before = volume.host().data();
  volume.edit()[2] = 9;
  EXPECT_EQ(values_of(volume), (std::vector<std::uint16_t>{0, 0, 9, 0}));
  EXPECT_EQ(volume.host().data(), before);
}

TEST(array, starts_as_its_elements_default_constructor_says) {
  struct deformation {
    float x, j = 1;
  };
  struct half_set {
    half_set() : set(5) {}  // NOLINT(modernize-use-default-member-init,*-member-init)
    int set, unset;
  };
  struct without_default {
    explicit without_default(int given) : number(given) {}
    int number;
  };
  const array<deformation, 2> grid(3, 2);
  EXPECT_TRUE(std::ranges::all_of(grid.host(), [](deformation each) { return each.x == 0 && each.j == 1; }));
  EXPECT_EQ((array<deformation, 0>().value().j), 1);
  EXPECT_EQ(values_of(array<std::array<deformation, 2>>(2)).back()[1].j, 1);
  EXPECT_EQ(values_of(array<half_set>(2)).back().set, 5);
  EXPECT_EQ(values_of(array<half_set>(2)).back().unset, 0);
  EXPECT_EQ(values_of(array<without_default>(2)).back().number, 0);
}

TEST(array, shares_storage_until_it_is_edited) {
  const array<int> original(std::vector{1, 2});
  array<int> copy = original;
  EXPECT_EQ(copy.host().data(), original.host().data());
  copy.edit()[0] = 5;
  EXPECT_EQ(values_of(original), (std::vector{1, 2}));
  EXPECT_EQ(values_of(copy), (std::vector{5, 2}));
}

TEST(array, may_be_empty_along_any_axis) {
  array<int, 2> none(0, 7);
  EXPECT_TRUE(none.empty() && none.host().empty() && none.edit().empty());
  EXPECT_EQ(none.extents(), (std::array{0, 7}));
  EXPECT_EQ((array<int, 2>().extents()), (std::array{0, 0}));
}

// NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that state is what is tested.
TEST(array, is_empty_once_moved_from) {
  array<int, 2> image(2, 2);
  const array<int, 2> taken = std::move(image);
  EXPECT_EQ(image.extents(), (std::array{0, 0}));
  EXPECT_EQ(taken.size(), 4U);

  array<float, 0> scalar(2.5F);
  EXPECT_EQ((array<float, 0>(std::move(scalar)).value()), 2.5F);
  EXPECT_TRUE(contains(message_of<error>([&] { return scalar.value(); }), "moved from"));
}
// NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)

TEST(array, refuses_extents_that_cannot_be) {
  EXPECT_TRUE(contains(message_of<error>([] { array<int, 2>(std::vector{1, 2, 3}, 2, 2); }),
                       "3 elements cannot fill an array of 2 x 2"));
  EXPECT_TRUE(contains(message_of<error>([] { array<int, 2>(4, -1); }), "negative, but these are 4 x -1"));
  EXPECT_TRUE(contains(message_of<error>([] { array<char, 2>(1 << 16, 1 << 15); }), "past the limit of 2147418112"));
  EXPECT_TRUE(contains(message_of<error>([] { array<char, 3>(0, 1LL << 40, 1LL << 40); }), "past the limit"));
}

detail::host_pool::lease block_of(std::size_t capacity) {
  detail::host_pool::lease block;
  block.emplace_back(capacity);
  return block;
}

TEST(pool, gives_the_tightest_block_that_is_not_far_too_large) {
  detail::host_pool idle(1 << 20);
  for (const std::size_t capacity : {1000, 4000, 1500}) {
    auto block = block_of(capacity);
    idle.give_back(block);
  }
  EXPECT_EQ(idle.take(900).front().capacity(), 1000U);
  EXPECT_EQ(idle.take(900).front().capacity(), 1500U);
  EXPECT_TRUE(idle.take(900).empty());
}

TEST(pool, frees_the_oldest_blocks_past_its_limit) {
  detail::host_pool idle(5000);
  for (const std::size_t capacity : {4000, 1000, 500}) {
    auto block = block_of(capacity);
    idle.give_back(block);
  }
  EXPECT_TRUE(idle.take(4000).empty());
  EXPECT_FALSE(idle.take(1000).empty());
}

}  // namespace
}  // namespace sheen::test
