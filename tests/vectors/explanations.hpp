// What `explain` says of vectors.
#pragma once

#include <span>
#include <string>

#include "vectors/compare.hpp"

namespace vectors_test {

inline constexpr int gather_line = __LINE__ + 2;
[[= sheen::stage]] inline int through(int x, std::span<const int> table) {
  return table[x];  // The gather.
}

TEST(explain, names_the_registers_and_the_line_of_a_gather) {
  const sheen::array<int> zeros(100);
  const auto chain = zeros | sheen::step<through>(zeros);
  const std::string text = chain.explain(cpu());
  EXPECT_TRUE(text.contains("lanes in " + std::to_string(sheen::detail::vector_bits()) + "-bit registers\n")) << text;
  EXPECT_TRUE(text.contains("gathers at ")) << text;
  EXPECT_TRUE(text.contains("explanations.hpp:" + std::to_string(gather_line) + "\n")) << text;
  EXPECT_FALSE(chain.explain(host()).contains("vectorised"));
}

TEST(explain, says_why_a_kernel_has_one_lane) {
  const std::string text = (sheen::array<int>(100) | sheen::inclusive_scan()).explain(cpu());
  EXPECT_TRUE(text.contains("not vectorised, since it would mostly gather and scatter\n")) << text;
}

}  // namespace vectors_test
