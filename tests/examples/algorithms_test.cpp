#include <gtest/gtest.h>

#include <string>

#include "program.hpp"

namespace examples::test {
namespace {

class algorithms : public program_test, public testing::WithParamInterface<const char*> {};

TEST_P(algorithms, solve_small_and_odd_problems) {
  for (const char* size : {"1", "37"}) {
    const outcome result = run("algorithms", {"--size", size, "--device", GetParam()});
    EXPECT_EQ(result.status, 0) << result.output;
    for (const char* name :
         {"conjugate_gradient", "gaussian_elimination", "monte_carlo", "power_iteration", "quicksort"})
      EXPECT_TRUE(result.says(name));
    EXPECT_FALSE(result.says("WRONG"));
  }
}

INSTANTIATE_TEST_SUITE_P(on, algorithms, devices(), device_label);

}  // namespace
}  // namespace examples::test
