#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "common/image_codec.hpp"
#include "program.hpp"

namespace examples::test {
namespace {

class pathtracer : public program_test {
 protected:
  [[nodiscard]] image picture_from(const std::string& device) const {
    const outcome result = run("pathtracer", {"--width", "160", "--samples", "8", "-o", device, "--device", device});
    EXPECT_EQ(result.status, 0) << result.output;
    return decode_image(read_file(folder / device / "spheres.png"));
  }
};

TEST_F(pathtracer, draws_on_vulkan_what_it_draws_on_the_host) {
  const image expected = picture_from("cpu");
  const image actual = picture_from("vulkan");
  ASSERT_EQ(expected.pixels.size(), 160U * 90);
  ASSERT_EQ(actual.pixels.size(), expected.pixels.size());

  // Both take the same random numbers, so a path differs only where a rounding error decides whether it hits.
  int different = 0;
  for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
    const rgb a = actual.pixels[i];
    const rgb b = expected.pixels[i];
    different += std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) > 1;
  }
  EXPECT_LE(different, 160 * 90 / 500);

  const rgb sky = actual.pixels[80];
  const rgb red_sphere = actual.pixels[35 * 160 + 40];
  EXPECT_GT(sky.b, 128);
  EXPECT_GT(red_sphere.r, 2 * red_sphere.b);
}

}  // namespace
}  // namespace examples::test
