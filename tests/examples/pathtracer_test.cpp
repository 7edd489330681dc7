#include <gtest/gtest.h>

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

TEST_F(pathtracer, draws_the_same_on_every_device) {
  const image expected = picture_from("cpu");
  const image actual = picture_from("vulkan");
  ASSERT_EQ(expected.pixels.size(), 160U * 90);
  ASSERT_EQ(actual.pixels.size(), expected.pixels.size());

  EXPECT_EQ(text_of("vulkan/spheres.png"), text_of("cpu/spheres.png"));

  const rgb sky = actual.pixels[80];
  const rgb red_sphere = actual.pixels[35 * 160 + 40];
  EXPECT_GT(sky.b, 128);
  EXPECT_GT(red_sphere.r, 2 * red_sphere.b);
}

}  // namespace
}  // namespace examples::test
