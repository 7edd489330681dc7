#include <gtest/gtest.h>

#include <numbers>
#include <sstream>
#include <string>
#include <vector>

#include "autodiff/flight.hpp"
#include "program.hpp"

namespace examples::test {
namespace {

class autodiff : public program_test {
 protected:
  struct row {
    double speed, degrees, range, gain;
  };

  [[nodiscard]] std::vector<row> throws(const std::string& device, const std::string& drag) const {
    const outcome result = run("autodiff", {"--count", "10", "--drag", drag, "-o", "out", "--device", device});
    EXPECT_EQ(result.status, 0) << result.output;
    std::istringstream text(text_of("out/throws.csv"));
    std::string header;
    text >> header;
    EXPECT_EQ(header, "speed,degrees,range,gain");
    std::vector<row> rows;
    char comma = 0;
    for (row next{}; text >> next.speed >> comma >> next.degrees >> comma >> next.range >> comma >> next.gain;)
      rows.push_back(next);
    EXPECT_EQ(rows.size(), 10U);
    return rows;
  }
};

TEST_F(autodiff, finds_the_textbook_answer_in_a_vacuum) {
  for (const row& each : throws("vulkan", "0")) {
    EXPECT_NEAR(each.degrees, 45, 1e-8);
    EXPECT_NEAR(each.range, each.speed * each.speed / flight::gravity, 1e-8);
    EXPECT_NEAR(each.gain, 2 * each.speed / flight::gravity, 1e-8);
  }
}

TEST_F(autodiff, agrees_with_the_host_and_with_finite_differences_in_air) {
  const std::vector<row> expected = throws("cpu", "0.02");
  const std::vector<row> actual = throws("vulkan", "0.02");
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const auto [speed, degrees, range, gain] = actual[i];
    EXPECT_NEAR(degrees, expected.at(i).degrees, 1e-8);
    EXPECT_NEAR(range, expected.at(i).range, 1e-9);
    EXPECT_NEAR(gain, expected.at(i).gain, 1e-9);

    const auto thrown = [](double v, double at) { return flight::range(v, at * std::numbers::pi / 180, 0.02); };
    EXPECT_NEAR(gain, (thrown(speed + 1e-3, degrees) - thrown(speed - 1e-3, degrees)) / 2e-3, 1e-4);
    EXPECT_GT(range, thrown(speed, degrees + 0.1));
    EXPECT_GT(range, thrown(speed, degrees - 0.1));
  }
}

TEST_F(autodiff, refuses_a_drag_out_of_range) {
  for (const char* drag : {"-1", "1", "nan", "much"})
    EXPECT_EQ(run("autodiff", {"--drag", drag, "-o", "out"}).status, 2);
}

}  // namespace
}  // namespace examples::test
