#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "program.hpp"
#include "shrink.hpp"

namespace random_programs {
namespace {

TEST(random_writer, gives_one_program_for_each_seed) {
  EXPECT_EQ(render(make_program(7).text), render(make_program(7).text));
  EXPECT_NE(render(make_program(7).text), render(make_program(8).text));
}

TEST(random_writer, covers_the_language_within_the_seeds_of_the_quick_test) {
  std::string text;
  for (int seed = 0; seed < SHEEN_QUICK_COUNT; ++seed) text += render(make_program(seed).text);
  for (const char* construct : {"template <", "if constexpr", "operator", " : s0 {",   "switch (",
                                "do {",       "continue;",    "break;",   " && ",      " || ",
                                " / ",        " % ",          "& ",       "[&]",       "auto [",
                                "this->",     "sheen::stage", "goto",     "~guard",    "reinterpret_cast",
                                "union",      "packed",       "__int128", "this auto", "sized(",
                                "same_"})
    EXPECT_TRUE(text.contains(construct)) << construct;
}

TEST(shrink, keeps_the_failure_and_little_else) {
  const auto has_fault = [](const program& candidate) { return render(candidate.text).contains(" / "); };
  const auto lines = [](const program& counted) { return std::ranges::count(render(counted.text), '\n'); };
  int shrunk = 0;
  for (int seed = 1; seed < chain_interval && shrunk < 3; ++seed) {
    const program large = make_program(seed);
    if (!has_fault(large) || lines(large) < 25) continue;
    const program small = shrink(large, [&](std::span<const program> candidates) {
      std::vector<bool> fails;
      for (const program& each : candidates) fails.push_back(has_fault(each));
      return fails;
    });
    EXPECT_TRUE(has_fault(small));
    EXPECT_LE(lines(small), lines(large) / 2) << render(small.text);
    for (const node& tree : smaller_trees(small.text)) EXPECT_FALSE(render(tree).contains(" / "));
    ++shrunk;
  }
  EXPECT_EQ(shrunk, 3);
}

}  // namespace
}  // namespace random_programs
