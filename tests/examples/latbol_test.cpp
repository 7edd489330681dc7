#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "common/image_codec.hpp"
#include "program.hpp"

namespace examples::test {
namespace {

struct velocity {
  double u, v;
};

class latbol : public program_test {
 protected:
  /// By row and column.
  [[nodiscard]] std::vector<std::vector<velocity>> velocities(int rows, int columns) const {
    std::istringstream text(text_of("out/velocity.csv"));
    std::string header;
    text >> header;
    EXPECT_EQ(header, "x,y,u,v");
    std::vector field(rows, std::vector<velocity>(columns));
    int x = 0;
    int y = 0;
    int count = 0;
    char comma = 0;
    for (velocity cell{}; text >> x >> comma >> y >> comma >> cell.u >> comma >> cell.v; ++count)
      field.at(y).at(x) = cell;
    EXPECT_EQ(count, rows * columns);
    return field;
  }
};

class latbol_on : public latbol, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(each, latbol_on, devices(), device_label);

TEST_P(latbol_on, vortex_decays_at_the_analytic_rate_and_keeps_its_mass) {
  const outcome result = run("latbol", {"--case", "vortex", "-o", "out", "--device", GetParam()});
  ASSERT_EQ(result.status, 0) << result.output;

  double energy = 0;
  for (const auto& row : velocities(64, 64)) {
    for (const velocity cell : row) energy += cell.u * cell.u + cell.v * cell.v;
  }
  const double first_energy = 64 * 64 * 0.02 * 0.02 / 2;
  const double k = 2 * std::numbers::pi / 64;
  EXPECT_NEAR(energy / first_energy / std::exp(-4 * 0.05 * k * k * 1000), 1, 0.01);

  const std::string label = "mass drift: ";
  ASSERT_TRUE(result.says(label));
  EXPECT_LT(std::stod(result.output.substr(result.output.find(label) + label.size())), 1e-4);
}

TEST_P(latbol_on, cavity_matches_the_published_profile) {
  const outcome result = run("latbol", {"--case", "cavity", "-o", "out", "--device", GetParam()});
  ASSERT_EQ(result.status, 0) << result.output;

  // Ghia, Ghia and Shin (1982), table I, Re 100: u over the lid's speed, by height on the vertical centre line.
  const std::vector<std::pair<double, double>> published{
      {.9766, .84123},  {.9531, .68717},  {.8516, .23151},  {.7344, .00332},  {.6172, -.13641}, {.5, -.20581},
      {.4531, -.21090}, {.2813, -.15662}, {.1719, -.10150}, {.1016, -.06434}, {.0547, -.03717}};
  const auto field = velocities(64, 64);
  const auto centre = [&](int y) { return (field.at(y)[31].u + field.at(y)[32].u) / 2 / 0.1; };
  for (const auto& [height, u] : published) {
    const double y = 64 * height - 0.5;
    const int below = static_cast<int>(y);
    EXPECT_NEAR(std::lerp(centre(below), centre(below + 1), y - below), u, 0.015) << "at height " << height;
  }
}

TEST_P(latbol_on, cylinder_sheds_vortices_and_draws_them) {
  const outcome result =
      run("latbol", {"--case", "cylinder", "--size", "48", "--steps", "3000", "-o", "out", "--device", GetParam()});
  ASSERT_EQ(result.status, 0) << result.output;

  // A steady wake has no sideways speed on its axis. In a vortex street, that swings from side to side.
  const auto field = velocities(48, 192);
  int swings = 0;
  double side = 0;
  for (const velocity cell : field[23]) {
    if (std::abs(cell.v) < 0.02 || cell.v * side > 0) continue;
    side = cell.v;
    ++swings;
  }
  EXPECT_GE(swings, 5);

  for (const char* name : {"out/speed.png", "out/vorticity.png"}) {
    const image picture = decode_image(read_file(folder / name));
    EXPECT_EQ(picture.columns, 4 * picture.rows);
    const int row = picture.rows / 2 * picture.columns;
    EXPECT_NE(picture.pixels[row + picture.columns / 5].g, picture.pixels[row].g) << "the cylinder is not in " << name;
  }
}

TEST_F(latbol, reports_an_unstable_flow_and_writes_nothing) {
  const outcome result = run("latbol", {"--case", "cylinder", "--size", "12", "--steps", "5000", "-o", "out"});
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(result.says("give a larger --size"));
  EXPECT_TRUE(fs::is_empty(folder / "out"));
}

TEST_F(latbol, takes_no_steps_if_asked) {
  ASSERT_EQ(run("latbol", {"--case", "vortex", "--size", "8", "--steps", "0", "-o", "out"}).status, 0);
  EXPECT_NEAR(velocities(8, 8)[0][2].v, 0.02, 1e-6);
}

TEST_F(latbol, reads_a_number_with_leading_zeros_as_decimal) {
  EXPECT_TRUE(
      run("latbol", {"--case", "vortex", "--size", "010", "--steps", "09", "-o", "out"}).says("9 steps of 10 x 10"));
}

TEST_F(latbol, names_the_option_that_is_wrong) {
  EXPECT_TRUE(run("latbol", {"--case", "pipe", "-o", "out"}).says("--case: pipe not in {cavity,vortex,cylinder}"));
  EXPECT_TRUE(run("latbol", {"--case", "vortex", "--size", "0", "-o", "out"}).says("--size: Value 0 not in range"));
  EXPECT_TRUE(run("latbol", {"--case", "vortex", "--steps", "-1", "-o", "out"}).says("--steps: Value -1 not in range"));
  EXPECT_FALSE(fs::exists(folder / "out"));
}

}  // namespace
}  // namespace examples::test
