#include <gtest/gtest.h>

#include <cstdlib>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "external/program.hpp"
#include "external/serve.hpp"
#include "harness/chart.hpp"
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
  add_trial("doubling", "too_large", []() -> trial { throw unsupported("no room"); });
  add_self_timed_trial("doubling", "elsewhere", [] {
    return self_timed_trial{[](std::int64_t times) { return 0.25 * static_cast<double>(times); }, doubling::work()};
  });

  std::ostringstream json;
  benchmark::JSONReporter reporter;
  recorder results(reporter);
  results.SetOutputStream(&json);
  benchmark::RunSpecifiedBenchmarks(&results);

  ASSERT_EQ(results.measurements().size(), 2);
  EXPECT_EQ(results.measurements()[0].implementation, "right");
  EXPECT_DOUBLE_EQ(results.measurements()[1].milliseconds, 250);
  EXPECT_EQ(results.omissions().at("doubling/too_large"), "no room");
  EXPECT_EQ(results.failures().size(), 2);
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

const std::vector<measurement> some_goals{{"sobel", "sheen_cpu", 1, 0, 1, ""},
                                          {"sobel", "opencl", 8, 0, 1, ""},
                                          {"sobel", "openmp_tuned", 0.5, 0, 1, ""},
                                          {"scan", "sheen_cpu", 2, 0, 1, ""},
                                          {"scan", "parallel_std", 1, 0, 1, ""},
                                          {"latbol", "sheen_cpu", 1, 0, 1, ""},
                                          {"latbol", "opencl", 8, 0, 1, ""},
                                          {"chain", "sheen_cpu", 1, 0, 1, ""},
                                          {"chain", "opencl", 1, 0, 1, ""},
                                          {"chain", "sheen_vulkan", 2, 0, 1, ""},
                                          {"chain", "glsl", 4, 0, 1, ""},
                                          {"chain", "copy", 2, 0, 1, ""},
                                          {"alone", "copy", 2, 0, 1, ""}};

TEST(benchmark_harness, judges_only_the_goals_that_were_measured_in_full) {
  std::ostringstream software, gpu;
  print_goals(software, some_goals, false);
  EXPECT_EQ(software.str(), R"(
| Goal                     | On                                     | Ratio | At most | Met |
|--------------------------|----------------------------------------|-------|---------|-----|
| sheen_cpu / parallel_std | scan                                   | 2.00  | 1.10    | no  |
| sheen_cpu / opencl       | geometric mean of sobel, latbol, chain | 0.25  | 0.50    | yes |
)");
  print_goals(gpu, some_goals, true);
  EXPECT_TRUE(gpu.str().contains("| sheen_vulkan / copy      | chain ")) << gpu.str();
}

TEST(benchmark_harness, charts_equal_factors_as_equal_bars) {
  std::ostringstream out;
  draw_chart(out, some_goals, "A&B <1>");
  const std::string svg = out.str();
  EXPECT_TRUE(svg.contains(R"(width="22.0" height="14" fill="#0072b2")")) << svg;
  EXPECT_TRUE(svg.contains(R"(width="22.0" height="14" fill="#d55e00")"));
  EXPECT_TRUE(svg.contains(">A&amp;B &lt;1><"));
  EXPECT_FALSE(svg.contains("alone") || svg.contains("cuda"));
}

// This program is also the baseline that the next tests start.
constexpr const char* role = "SHEEN_TEST_BASELINE";

external::offer offer_as_baseline() {
  const std::string_view part = std::getenv(role);
  if (part == "without a device") throw std::runtime_error("no such device");
  if (part == "silent") std::_Exit(1);
  const auto append = [](const external::job& given) {
    const auto values = std::make_shared<external::bytes>(given.inputs.at("values"));
    const auto added = static_cast<std::byte>(given.integer("added"));
    return external::prepared{[=] { values->push_back(added); }, [=] { return *values; }};
  };
  const auto refuse = [](const external::job&) -> external::prepared { throw std::runtime_error("out of memory"); };
  const auto crash = [](const external::job&) { return external::prepared{[] { std::_Exit(1); }, {}}; };
  return {"mine", "a device", {{"append", append}, {"crash", crash}, {"refuse", refuse}}};
}

external::program start(const char* part) {
  setenv(role, part, 1);
  return external::program("/proc/self/exe");
}

std::string failure_of(const std::function<void()>& work) try {
  work();
  return "";
} catch (const unsupported& reason) {
  return std::string("unsupported: ") + reason.what();
} catch (const std::exception& error) {
  return error.what();
}

TEST(baseline_program, gets_its_data_and_returns_its_result) {
  const external::program baseline = start("working");
  EXPECT_EQ(baseline.implementation + " on " + baseline.device, "mine on a device");
  EXPECT_EQ(baseline.workloads, (std::vector<std::string>{"append", "crash", "refuse"}));

  const external::bytes first(1 << 20, std::byte{1}), second(3, std::byte{2});  // More than a socket holds.
  baseline.prepare("append", {{{"added", 7}}, {{"values", {first, second}}}});
  EXPECT_GT(baseline.run("append", 2), 0);
  external::bytes expected = first;
  expected.append_range(second);
  expected.insert(expected.end(), 2, std::byte{7});
  EXPECT_TRUE(baseline.result("append") == expected);
}

TEST(baseline_program, names_each_failure) {
  EXPECT_EQ(failure_of([] { start("without a device"); }), "unsupported: no such device");
  EXPECT_EQ(failure_of([] { start("silent"); }), "/proc/self/exe ended without offering a baseline");
  EXPECT_EQ(failure_of([] { external::program("./no such file"); }),
            "cannot start ./no such file: No such file or directory");

  const external::program baseline = start("working");
  EXPECT_EQ(failure_of([&] { baseline.prepare("refuse", {}); }), "out of memory");
  baseline.prepare("crash", {});
  EXPECT_EQ(failure_of([&] { static_cast<void>(baseline.run("crash", 1)); }), "the baseline's program has ended");
  EXPECT_EQ(failure_of([&] { baseline.prepare("append", {}); }), "the baseline's program has ended");
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  if (std::getenv(bench::role) != nullptr) return bench::external::serve(bench::offer_as_baseline);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
