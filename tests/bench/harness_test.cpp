#include <gtest/gtest.h>

#include <limits>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "harness/compare.hpp"
#include "harness/registry.hpp"
#include "harness/report.hpp"

namespace bench {
namespace {

struct doubling {
  static constexpr std::string_view name = "doubling";
  static void check(float result) { compare<float>(std::vector{result}, std::vector{6.0f}, 0.01); }
  static work_done work() { return {1, "elements"}; }
};

struct answers {
  const doubling& job;
  float answer;
  void run() {}
  [[nodiscard]] float result() const { return answer; }
};

TEST(benchmark_harness, times_only_right_results) {
  const entry<doubling, answers> right("right", 6.0f);
  const entry<doubling, answers> wrong("wrong", 6.1f);
  const entry<doubling, answers> undefined("undefined", std::numeric_limits<float>::quiet_NaN());

  std::ostringstream json;
  benchmark::JSONReporter reporter;
  recorder results(reporter);
  results.SetOutputStream(&json);
  benchmark::RunSpecifiedBenchmarks(&results);

  ASSERT_EQ(results.measurements().size(), 1);
  EXPECT_EQ(results.measurements()[0].implementation, "right");
  EXPECT_TRUE(results.failures().at("doubling/wrong").starts_with("wrong result: value 0 is 6.1"));
  EXPECT_TRUE(results.failures().contains("doubling/undefined"));
  EXPECT_TRUE(json.str().contains(R"("name": "doubling/right",)")) << json.str();
}

TEST(benchmark_harness, prints_ratios_within_each_workload) {
  std::ostringstream out;
  print_tables(out, {{"a", "glsl", 8, 0.02, 4, "pixels"},
                     {"a", "sheen", 2, 0, 4, "pixels"},
                     {"b", "openmp", 100, 0, 1, "cells"},
                     {"c", "glsl_tuned", 2, 0, 1, "cells"},
                     {"c", "sheen", 1, 0, 1, "cells"},
                     {"d", "glsl_tuned", 1, 0, 1, "cells"},
                     {"d", "sheen", 8, 0, 1, "cells"},
                     {"build", "plain", 1000, 0, 0, "", 200},
                     {"build", "sheen", 2500, 0, 0, "", 350}});
  EXPECT_EQ(out.str(), R"(
| Benchmark    | ms   | Spread | Time / glsl | Time / glsl_tuned | Time / openmp | Millions a second |
|--------------|------|--------|-------------|-------------------|---------------|-------------------|
| a/glsl       | 8.00 | 2%     | 1.00        |                   |               | 500 pixels        |
| a/sheen      | 2.00 |        | 0.25        |                   |               | 2000 pixels       |
| b/openmp     | 100  |        |             |                   | 1.00          | 10.0 cells        |
| c/glsl_tuned | 2.00 |        |             | 1.00              |               | 500 cells         |
| c/sheen      | 1.00 |        |             | 0.50              |               | 1000 cells        |
| d/glsl_tuned | 1.00 |        |             | 1.00              |               | 1000 cells        |
| d/sheen      | 8.00 |        |             | 8.00              |               | 125 cells         |

| Geometric mean | Time / glsl_tuned | Over |
|----------------|-------------------|------|
| sheen          | 2.00              | c, d |

| Compilation | s    | Spread | Peak MB | Time / first | Added s | Added MB |
|-------------|------|--------|---------|--------------|---------|----------|
| build/plain | 1.00 |        | 200     |              |         |          |
| build/sheen | 2.50 |        | 350     | 2.50         | 1.50    | 150      |
)");
}

}  // namespace
}  // namespace bench
