// The device's containers, algorithms and integer functions as host code, against the standard library's.
#include "mirrored.hpp"
#include "samples.hpp"

#include <ranges>

#include "algorithm_cases.hpp"
#include "container_cases.hpp"
#include "number_cases.hpp"
#include "ranges_cases.hpp"

namespace mirrored {
#include "algorithm_cases.hpp"
#include "container_cases.hpp"
#include "number_cases.hpp"
#include "ranges_cases.hpp"
}  // namespace mirrored

namespace library_test {
namespace {

template <std::meta::info Standard, std::meta::info Mirrored> void compare_cases() {
  const std::vector<sample> inputs = samples(4000);
  template for (constexpr std::size_t i : std::define_static_array(std::views::iota(0uz, cases_in(Standard).size()))) {
    std::vector<record> got;
    for (const sample& input : inputs) got.push_back([:cases_in(Mirrored)[i]:](input));
    expect_same_records(identifier_of(cases_in(Standard)[i]), inputs, got, &[:cases_in(Standard)[i]:]);
  }
}

TEST(cases_on_host, algorithms) { compare_cases<^^algorithm_cases, ^^mirrored::algorithm_cases>(); }
TEST(cases_on_host, ranges) { compare_cases<^^ranges_cases, ^^mirrored::ranges_cases>(); }
TEST(cases_on_host, containers) { compare_cases<^^container_cases, ^^mirrored::container_cases>(); }
TEST(cases_on_host, numbers) { compare_cases<^^number_cases, ^^mirrored::number_cases>(); }

namespace library = sheen::generator::library;

template <class Mirror, class Standard> void expect_same_size() {
  EXPECT_EQ(sizeof(Mirror), sizeof(Standard)) << display_string_of(^^Standard);
  EXPECT_EQ(alignof(Mirror), alignof(Standard)) << display_string_of(^^Standard);
}

std::ptrdiff_t offset_in(const auto& whole, const auto& part) {
  return reinterpret_cast<const char*>(&part) - reinterpret_cast<const char*>(&whole);
}

template <class... T> void expect_same_tuple() {
  expect_same_size<library::tuple<T...>, std::tuple<T...>>();
  library::tuple<T...> mirror;
  std::tuple<T...> standard;
  template for (constexpr std::size_t i : std::define_static_array(std::views::iota(0uz, sizeof...(T)))) {
    if (!std::is_empty_v<T...[i]>) {
      EXPECT_EQ(offset_in(mirror, library::get<i>(mirror)), offset_in(standard, std::get<i>(standard)))
          << display_string_of(^^std::tuple<T...>) << i;
    }
  }
}

struct padded {
  int number = 0;
  char letter = 0;
};

// The generator reads a buffer of standard types through the mirrors' members.
TEST(layouts, match_the_standard_library) {
  expect_same_tuple<char, int>();
  expect_same_tuple<char, char, double>();
  expect_same_tuple<short, char, int, char>();
  expect_same_tuple<char, padded>();
  expect_same_tuple<std::less<>, int, std::plus<>>();
  expect_same_size<library::pair<char, double>, std::pair<char, double>>();
  expect_same_size<library::array<short, 0>, std::array<short, 0>>();
  expect_same_size<library::extents<int, 3, std::dynamic_extent>, std::extents<int, 3, std::dynamic_extent>>();

  const auto full = std::bit_cast<library::optional<padded>>(std::optional<padded>({7, 'x'}));
  EXPECT_TRUE(full && full->number == 7 && full->letter == 'x');
  EXPECT_EQ(std::bit_cast<library::complex<float>>(std::complex<float>(1, 2)).imag(), 2);
  EXPECT_TRUE(std::bit_cast<library::partial_ordering>(NAN <=> 1.0f) == library::partial_ordering::unordered);
  EXPECT_TRUE(std::bit_cast<library::strong_ordering>(1 <=> 2) == library::strong_ordering::less);
}

}  // namespace
}  // namespace library_test
