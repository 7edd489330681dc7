#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "image_files.hpp"
#include "program.hpp"

namespace examples::test {
namespace {

// The filter by its definition, as a convolution in doubles.
image edges_of(const image& picture) {
  constexpr int across[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
  image edges = picture;
  for (int at = 0; at < picture.rows * picture.columns; ++at) {
    double gx = 0;
    double gy = 0;
    for (int tap = 0; tap < 9; ++tap) {
      const int row = tap / 3;
      const int column = tap % 3;
      const int y = std::clamp(at / picture.columns + row - 1, 0, picture.rows - 1);
      const int x = std::clamp(at % picture.columns + column - 1, 0, picture.columns - 1);
      const rgb p = picture.pixels[y * picture.columns + x];
      const double grey = std::floor((77 * p.r + 150 * p.g + 29 * p.b) / 256.0 + 0.5);
      gx += across[row][column] * grey;
      gy += across[column][row] * grey;
    }
    const auto level = static_cast<std::uint8_t>(std::min(255.0, std::floor(std::hypot(gx, gy) + 0.5)));
    edges.pixels[at] = {level, level, level};
  }
  return edges;
}

class sobel : public program_test {
 protected:
  void expect_edges(const fs::path& output, const image& input) const {
    const bytes file = read_file(folder / output);
    const image written = decode_image(file);
    EXPECT_EQ(written.columns, input.columns) << output;
    EXPECT_TRUE(samples_of(written) == samples_of(edges_of(input))) << output;
    constexpr int bit_depth_offset = 24;
    EXPECT_EQ(file[bit_depth_offset], 8);
    EXPECT_EQ(file[bit_depth_offset + 1], PNG_COLOR_TYPE_GRAY);
  }

  const image first = noise(5, 7);
  const image second = noise(6, 4);
};

class sobel_on : public sobel, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(each, sobel_on, devices(), device_label);

TEST_P(sobel_on, filters_images_of_many_sizes_exactly) {
  const std::vector<image> inputs{noise(1, 1), noise(1, 9), noise(9, 1), noise(2, 2), noise(301, 257), noise(16, 64)};
  for (std::size_t i = 0; i < inputs.size(); ++i) put("in/" + std::to_string(i) + ".png", as_png(inputs[i]));
  const outcome result = run("sobel", {"in", "-o", "out/nested", "--device", GetParam()});
  ASSERT_EQ(result.status, 0) << result.output;
  EXPECT_TRUE(result.says("6 images in"));
  for (std::size_t i = 0; i < inputs.size(); ++i) expect_edges("out/nested/" + std::to_string(i) + ".png", inputs[i]);
}

TEST_P(sobel_on, filters_a_ray_traced_scene) {
  ASSERT_EQ(run("scene", {"--frames", "1", "--width", "160", "-o", "in", "--device", GetParam()}).status, 0);
  const image scene = decode_image(read_file(folder / "in/scene_000.png"));
  ASSERT_EQ(scene.rows, 90);
  const rgb sky = scene.pixels.front();
  const rgb gold = scene.pixels[30 * 160 + 80];
  EXPECT_GT(sky.b, sky.r);
  EXPECT_GT(gold.r, gold.b);
  ASSERT_EQ(run("sobel", {"in", "-o", "out", "--device", GetParam()}).status, 0);
  expect_edges("out/scene_000.png", scene);
}

TEST_P(sobel_on, names_bad_inputs_and_writes_the_rest) {
  bytes cut = as_png(first);
  cut.resize(cut.size() / 2);
  put("in/a.png", as_png(first));
  put("in/b.png", cut);
  put("in/c.png", as_png(second));
  const outcome result = run("sobel", {"absent.png", "in", "-o", "out", "--device", GetParam()});
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(result.says("in/b.png: is a damaged PNG: the file ends early"));
  EXPECT_TRUE(result.says("absent.png: cannot be opened: No such file"));
  EXPECT_FALSE(fs::exists(folder / "out/b.png"));
  expect_edges("out/a.png", first);
  expect_edges("out/c.png", second);
}

TEST_F(sobel, takes_names_as_people_write_them) {
  put("my photos/IMG 1.JPG", as_jpeg(first));
  put("my photos/größe, 'v1.2'.Png", as_png(second));
  put("my photos/really a png.jpeg", as_png(first));
  put("my photos/._IMG 1.JPG", {0, 5, 22, 7});
  put("my photos/notes.txt", {'x'});
  const outcome result = run("sobel", {"my photos/", "./my photos/IMG 1.JPG", "-o", "out"});
  EXPECT_EQ(result.status, 0) << result.output;
  EXPECT_TRUE(result.says("3 images in"));
  EXPECT_TRUE(result.says("skipping my photos/notes.txt"));
  expect_edges("out/IMG 1.png", decode_image(as_jpeg(first)));
  expect_edges("out/größe, 'v1.2'.png", second);
  expect_edges("out/really a png.png", first);
}

TEST_F(sobel, refuses_the_second_of_two_inputs_with_one_stem) {
  put("a/photo.png", as_png(first));
  put("b/photo.jpg", as_jpeg(second));
  const outcome result = run("sobel", {"a", "b", "-o", "out"});
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(result.says("b/photo.jpg: would be written to out/photo.png, like a/photo.png"));
  expect_edges("out/photo.png", first);
}

TEST_F(sobel, replaces_nothing_in_a_folder_of_inputs) {
  put("a.png", as_png(first));
  put("b.jpg", as_jpeg(first));
  put("b.png", as_png(second));
  const outcome result = run("sobel", {"a.png", "b.jpg", "-o", "."});
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(result.says("b.jpg: would replace ./b.png"));
  EXPECT_EQ(read_file(folder / "a.png"), as_png(first));
  EXPECT_EQ(read_file(folder / "b.png"), as_png(second));
}

TEST_F(sobel, says_when_it_replaces_an_earlier_result) {
  put("in/a.png", as_png(first));
  put("out/a.png", as_png(second));
  EXPECT_TRUE(run("sobel", {"in", "-o", "out"}).says("replaced 1 existing file"));
  expect_edges("out/a.png", first);
}

TEST_F(sobel, explains_mistakes) {
  put("in/a.png", as_png(first));
  make_folder(folder / "empty");
  make_folder(folder / "blocked/a.png");
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{"in"}, "--output is required"},
      {{"empty", "-o", "out"}, "empty: holds no PNG or JPEG files"},
      {{"in", "-o", "in/a.png"}, "cannot make the folder 'in/a.png'"},
      {{"in", "-o", "blocked"}, "cannot write blocked/a.png"},
      {{"in", "-o", "out", "--device", "abacus"}, "abacus"},
  };
  for (const auto& [arguments, message] : mistakes) {
    const outcome result = run("sobel", arguments);
    EXPECT_NE(result.status, 0) << message;
    EXPECT_TRUE(result.says(message));
  }
}

TEST_F(sobel, has_help_and_lists_devices) {
  const outcome help = run("sobel", {"--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_TRUE(help.says("--device"));
  const outcome list = run("sobel", {"--list-devices"});
  EXPECT_EQ(list.status, 0);
  EXPECT_TRUE(list.says("cpu\t"));
  EXPECT_TRUE(list.says("vulkan:0\t"));
}

}  // namespace
}  // namespace examples::test
