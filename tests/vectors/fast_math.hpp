// The short forms of the maths functions.
#pragma once

#include <cmath>

#include "vectors/compare.hpp"

namespace vectors_test {

inline constexpr int function_count = 20;

[[ = sheen::stage, = sheen::fast_math ]] inline fields<float, function_count> roughly(float x) {
  const float unit = x / 10, positive = std::fabs(x) + 0.25f;
  return {{std::exp(x),
           std::exp2(5 * x),
           std::log(positive),
           std::log2(positive * 1e9f),
           std::pow(positive, 1.7f),
           std::sin(x),
           std::cos(x),
           std::tan(unit),
           std::atan(x),
           std::atan2(x - 3, 1 - x),
           std::asin(unit),
           std::acos(unit),
           std::sinh(x),
           std::cosh(x),
           std::tanh(x),
           std::asinh(x),
           std::acosh(positive + 1) + std::atanh(unit),
           std::ldexp(x, int(x)) + std::fmin(x, 2.0f),
           std::lerp(x, 3.0f, unit) + std::fma(x, x, 1.0f),
           (0 * x - x * -1 + 2 * (x * 3)) / positive + 4 / positive}};
}

TEST(fast_math, functions_stay_near_the_hosts) {
  const std::vector<float> given = random<float>(5000, -9.5, 9.5);
  const auto results = (sheen::array<float>(given) | sheen::step<roughly>()).run(cpu());
  for (std::size_t i = 0; i < given.size(); ++i) {
    const auto wanted = roughly(given[i]);
    for (int k = 0; k < function_count; ++k)
      ASSERT_NEAR(results.host()[i].at[k], wanted.at[k], 3e-6 * (1 + std::fabs(wanted.at[k])))
          << "function " << k << " of " << given[i];
  }
}

TEST(fast_math, a_sine_is_bounded_whatever_the_angle) {
  const auto results = (sheen::array<float>(std::array{1e8f, -3e9f, 1e30f}) | sheen::step<roughly>()).run(cpu());
  for (const auto& each : results.host()) EXPECT_LE(std::max(std::fabs(each.at[5]), std::fabs(each.at[6])), 1.000001f);
}

}  // namespace vectors_test
