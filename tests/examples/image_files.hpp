// Makes image files in the forms that other programs save.
#pragma once

#include <png.h>
#include <turbojpeg.h>

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "common/image_codec.hpp"

namespace examples::test {

using bytes = std::vector<std::uint8_t>;

/// Faint enough that few of its edges saturate.
inline image noise(int rows, int columns) {
  std::mt19937 random(rows * 1000 + columns);
  const auto sample = [&] { return static_cast<std::uint8_t>(60 + random() % 120); };
  image result{rows, columns, std::vector<rgb>(static_cast<std::size_t>(rows) * columns)};
  for (rgb& pixel : result.pixels) pixel = {sample(), sample(), sample()};
  return result;
}

inline bytes samples_of(const image& picture) {
  bytes samples;
  for (const rgb p : picture.pixels) samples.insert(samples.end(), {p.r, p.g, p.b});
  return samples;
}

inline bytes as_png(const image& picture) { return encode_png(picture.pixels, picture.rows, picture.columns); }

struct png_form {
  int rows, columns;
  int colour_type;
  int bit_depth = 8;
  int interlace = PNG_INTERLACE_NONE;
  std::function<void(png_structp, png_infop)> add_chunks = [](png_structp, png_infop) {};
};

/// `samples` are packed as the file holds them. With too few for the rows, the file ends after its header.
inline bytes as_png(const png_form& form, bytes samples) {
  bytes file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep data, std::size_t size) {
    static_cast<bytes*>(png_get_io_ptr(writer))->append_range(std::span(data, size));
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, form.columns, form.rows, form.bit_depth, form.colour_type, form.interlace, 0, 0);
  form.add_chunks(png, info);
  png_write_info(png, info);
  if (const std::size_t stride = png_get_rowbytes(png, info); samples.size() == form.rows * stride) {
    std::vector<png_bytep> rows(form.rows);
    for (std::size_t y = 0; y < rows.size(); ++y) rows[y] = &samples[y * stride];
    png_write_image(png, rows.data());
    png_write_end(png, nullptr);
  }
  png_destroy_write_struct(&png, &info);
  return file;
}

inline bytes as_jpeg(const bytes& samples, int rows, int columns, TJPF format, bool progressive = false) {
  tjhandle jpeg = tj3Init(TJINIT_COMPRESS);
  tj3Set(jpeg, TJPARAM_QUALITY, 100);
  tj3Set(jpeg, TJPARAM_SUBSAMP, format == TJPF_GRAY ? TJSAMP_GRAY : TJSAMP_444);
  tj3Set(jpeg, TJPARAM_PROGRESSIVE, progressive ? 1 : 0);
  unsigned char* data = nullptr;
  std::size_t size = 0;
  tj3Compress8(jpeg, samples.data(), columns, 0, rows, format, &data, &size);
  bytes file(data, data + size);
  tj3Free(data);
  tj3Destroy(jpeg);
  return file;
}

inline bytes as_jpeg(const image& picture, bool progressive = false) {
  return as_jpeg(samples_of(picture), picture.rows, picture.columns, TJPF_RGB, progressive);
}

}  // namespace examples::test
