#include "common/image_codec.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include "image_files.hpp"

namespace examples::test {
namespace {

bytes decoded(const bytes& file) { return samples_of(decode_image(file)); }

std::string complaint_about(const bytes& file) {
  try {
    decode_image(file);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

TEST(image_codec, reads_grey_of_every_depth) {
  EXPECT_EQ(decoded(as_png({1, 2, PNG_COLOR_TYPE_GRAY, 1}, {0b1000'0000})), (bytes{255, 255, 255, 0, 0, 0}));
  EXPECT_EQ(decoded(as_png({1, 2, PNG_COLOR_TYPE_GRAY, 4}, {0x1f})), (bytes{17, 17, 17, 255, 255, 255}));
  EXPECT_EQ(decoded(as_png({1, 1, PNG_COLOR_TYPE_GRAY, 8}, {99})), (bytes{99, 99, 99}));
  EXPECT_EQ(decoded(as_png({1, 1, PNG_COLOR_TYPE_GRAY, 16}, {64, 64})), (bytes{64, 64, 64}));
}

TEST(image_codec, rounds_sixteen_bits_to_eight) {
  EXPECT_EQ(decoded(as_png({1, 1, PNG_COLOR_TYPE_RGB, 16}, {0, 200, 128, 128, 255, 255})), (bytes{1, 128, 255}));
}

TEST(image_codec, ignores_alpha) {
  EXPECT_EQ(decoded(as_png({1, 2, PNG_COLOR_TYPE_RGBA}, {1, 2, 3, 0, 4, 5, 6, 128})), (bytes{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(decoded(as_png({1, 1, PNG_COLOR_TYPE_GA}, {7, 0})), (bytes{7, 7, 7}));
}

TEST(image_codec, looks_up_a_palette_with_transparent_entries) {
  png_form form{1, 2, PNG_COLOR_TYPE_PALETTE, 4};
  form.add_chunks = [](png_structp png, png_infop info) {
    const std::array<png_color, 2> colours{{{10, 20, 30}, {40, 50, 60}}};
    const png_byte transparent = 0;
    png_set_PLTE(png, info, colours.data(), 2);
    png_set_tRNS(png, info, &transparent, 1, nullptr);
  };
  EXPECT_EQ(decoded(as_png(form, {0x10})), (bytes{40, 50, 60, 10, 20, 30}));
}

TEST(image_codec, ignores_gamma) {
  png_form form{1, 1, PNG_COLOR_TYPE_RGB};
  form.add_chunks = [](png_structp png, png_infop info) { png_set_gAMA(png, info, 1.0); };
  EXPECT_EQ(decoded(as_png(form, {10, 100, 200})), (bytes{10, 100, 200}));
}

TEST(image_codec, reads_interlaced_png) {
  const bytes samples = samples_of(noise(11, 13));
  EXPECT_EQ(decoded(as_png({11, 13, PNG_COLOR_TYPE_RGB, 8, PNG_INTERLACE_ADAM7}, samples)), samples);
}

TEST(image_codec, reads_baseline_progressive_and_grey_jpeg) {
  const image picture = noise(19, 23);
  const bytes original = samples_of(picture);
  const bytes baseline = decoded(as_jpeg(picture));
  ASSERT_EQ(baseline.size(), original.size());
  for (std::size_t i = 0; i < original.size(); ++i) ASSERT_NEAR(baseline[i], original[i], 4) << i;
  EXPECT_EQ(decoded(as_jpeg(picture, true)), baseline);
  EXPECT_EQ(decoded(as_jpeg({90}, 1, 1, TJPF_GRAY)), (bytes{90, 90, 90}));
}

TEST(image_codec, turns_a_photograph_upright) {
  const bytes stored = as_jpeg(noise(2, 3));
  const image unturned = decode_image(stored);
  // Where each of the stored pixels 0 1 2 / 3 4 5 shows, by the Exif standard.
  const std::array<std::array<int, 6>, 8> shown{{{0, 1, 2, 3, 4, 5},
                                                 {2, 1, 0, 5, 4, 3},
                                                 {5, 4, 3, 2, 1, 0},
                                                 {3, 4, 5, 0, 1, 2},
                                                 {0, 3, 1, 4, 2, 5},
                                                 {3, 0, 4, 1, 5, 2},
                                                 {5, 2, 4, 1, 3, 0},
                                                 {2, 5, 1, 4, 0, 3}}};
  for (std::size_t orientation = 1; orientation <= shown.size(); ++orientation) {
    using namespace std::string_literals;
    std::string segment =
        "\xff\xe1\0\x22"
        "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0?\0\0\0\0\0\0"s;
    segment[segment.find('?')] = static_cast<char>(orientation);
    bytes file = stored;
    file.insert(file.begin() + 2, segment.begin(), segment.end());

    image expected;
    for (const int pixel : shown[orientation - 1]) expected.pixels.push_back(unturned.pixels[pixel]);
    EXPECT_EQ(decoded(file), samples_of(expected)) << orientation;
    EXPECT_EQ(decode_image(file).columns, orientation <= 4 ? 3 : 2);
  }
}

TEST(image_codec, rejects_every_truncation) {
  for (const bytes& whole : {as_png(noise(9, 9)), as_jpeg(noise(9, 9)), as_jpeg(noise(9, 9), true)}) {
    for (auto end = whole.begin(); end != whole.end(); ++end) {
      EXPECT_NE(complaint_about({whole.begin(), end}), "") << end - whole.begin() << " of " << whole.size();
    }
  }
}

bytes::iterator find_marker(bytes& file, std::uint8_t code) {
  return std::ranges::search(file, bytes{0xff, code}).begin();
}

TEST(image_codec, reads_jpeg_with_flaws_that_change_no_pixel) {
  for (const bool progressive : {false, true}) {
    const bytes sound = as_jpeg(noise(19, 23), progressive);
    bytes file = sound;
    file.insert(find_marker(file, 0xdb), {1, 2, 3});
    file.insert(find_marker(file, 0xda), 5, 0);
    file.insert(file.end() - 2, 100, 0);
    find_marker(file, 0xe0)[9] = 7;  // JFIF's major version.
    EXPECT_EQ(decoded(file), decoded(sound));

    file.resize(file.size() - 200);
    EXPECT_EQ(complaint_about(file), "is a damaged JPEG: Premature end of JPEG file");
  }
}

TEST(image_codec, rejects_jpeg_whose_scan_is_too_short_or_too_long) {
  const bytes sound = as_jpeg(noise(40, 40));
  bytes file = sound;
  file.erase(file.end() - 1000, file.end() - 2);
  EXPECT_TRUE(complaint_about(file).contains("premature end of data segment"));
  file = sound;
  file.insert(file.end() - 2, sound.end() - 1000, sound.end() - 2);
  EXPECT_TRUE(complaint_about(file).contains("extraneous bytes"));
}

TEST(image_codec, names_the_cause) {
  bytes flipped = as_png(noise(9, 9));
  flipped[flipped.size() / 2] ^= 1;
  EXPECT_TRUE(complaint_about(flipped).starts_with("is a damaged PNG: IDAT"));
  EXPECT_EQ(complaint_about({}), "is empty");
  EXPECT_EQ(complaint_about({'G', 'I', 'F', '8', '9', 'a'}), "is neither a PNG nor a JPEG");
  EXPECT_EQ(complaint_about(as_jpeg({1, 2, 3, 4}, 1, 1, TJPF_CMYK)), "is a CMYK JPEG: save it as RGB");

  bytes vast = as_png({900'000, 900'000, PNG_COLOR_TYPE_RGB}, {});
  vast.insert(vast.end(), {0, 0, 0, 9, 'I', 'D', 'A', 'T'});
  EXPECT_TRUE(complaint_about(vast).starts_with("is 900000 x 900000 pixels"));
}

}  // namespace
}  // namespace examples::test
