#include "common/image_codec.hpp"

#include <libexif/exif-data.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

// It needs <cstdio> before it.
#include <jpeglib.h>

// Its numbers depend on the settings that <jpeglib.h> includes.
#include <jerror.h>

namespace examples {
namespace {

using bytes = std::span<const std::uint8_t>;

// A few damaged bytes can claim any size, so the claim is checked before the memory is asked for.
image blank_image(std::int64_t rows, std::int64_t columns) {
  constexpr std::int64_t most_pixels = 1'000'000'000;
  if (rows * columns > most_pixels) {
    throw std::runtime_error("is " + std::to_string(columns) + " x " + std::to_string(rows) +
                             " pixels, and the limit is a thousand million");
  }
  return {static_cast<int>(rows), static_cast<int>(columns), std::vector<rgb>(rows * columns)};
}

// libpng's one-call reader converts gamma, which would change the samples, so this uses the interface below it.
class png_reader {
 public:
  explicit png_reader(bytes file) : rest_(file) { png_set_read_fn(png_, this, on_read); }
  png_reader(const png_reader&) = delete;
  png_reader& operator=(const png_reader&) = delete;
  ~png_reader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  image read() {
    guarded([this] {
      png_read_info(png_, info_);
      png_set_expand(png_);
      png_set_scale_16(png_);
      png_set_strip_alpha(png_);
      png_set_gray_to_rgb(png_);
      png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    image result = blank_image(png_get_image_height(png_, info_), png_get_image_width(png_, info_));
    std::vector<png_bytep> rows(result.rows);
    for (std::size_t y = 0; y < rows.size(); ++y) {
      rows[y] = reinterpret_cast<png_bytep>(&result.pixels[y * result.columns]);
    }
    guarded([&] {
      png_read_image(png_, rows.data());
      png_read_end(png_, nullptr);
    });
    return result;
  }

 private:
  // libpng reports an error by longjmp, so `calls` must not own anything.
  template <class Calls> void guarded(Calls calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw std::runtime_error("is a damaged PNG: " + error_);
    calls();
  }

  static void on_read(png_structp png, png_bytep to, std::size_t count) {
    bytes& rest = static_cast<png_reader*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "the file ends early");
    std::ranges::copy(rest.first(count), to);
    rest = rest.subspan(count);
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<png_reader*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  // Warnings are about chunks that do not hold pixels, such as a mislabelled colour profile.
  static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

  bytes rest_;
  std::string error_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
  png_infop info_ = png_create_info_struct(png_);
};

// TurboJPEG does not say which warnings it met, so this too uses the interface below.
class jpeg_reader {
 public:
  explicit jpeg_reader(bytes file) : file_(file) {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
    jpeg_.client_data = this;
  }
  jpeg_reader(const jpeg_reader&) = delete;
  jpeg_reader& operator=(const jpeg_reader&) = delete;
  ~jpeg_reader() { jpeg_destroy_decompress(&jpeg_); }

  image read() {
    guarded([this] {
      jpeg_create_decompress(&jpeg_);
      jpeg_mem_src(&jpeg_, file_.data(), file_.size());
      jpeg_read_header(&jpeg_, TRUE);
    });
    if (jpeg_.jpeg_color_space == JCS_CMYK || jpeg_.jpeg_color_space == JCS_YCCK) {
      throw std::runtime_error("is a CMYK JPEG: save it as RGB");
    }
    if (const int bits = jpeg_.data_precision; bits != 8) {
      throw std::runtime_error("is a " + std::to_string(bits) + "-bit JPEG: save it with 8 bits, or as a PNG");
    }
    image result = blank_image(jpeg_.image_height, jpeg_.image_width);
    guarded([&] {
      jpeg_.out_color_space = JCS_EXT_RGB;
      jpeg_start_decompress(&jpeg_);
      while (jpeg_.output_scanline < jpeg_.output_height) {
        auto* row = reinterpret_cast<JSAMPROW>(&result.pixels[std::size_t{jpeg_.output_scanline} * result.columns]);
        jpeg_read_scanlines(&jpeg_, &row, 1);
      }
      jpeg_finish_decompress(&jpeg_);
    });
    return result;
  }

 private:
  // As for libpng, `calls` must not own anything.
  template <class Calls> void guarded(Calls calls) {
    if (setjmp(on_failure_) != 0) throw std::runtime_error(std::string("is a damaged JPEG: ") + error_.data());
    calls();
  }

  /// Damage can make the decoder finish a scan early, and then what it skips is the scan's own varied data.
  [[nodiscard]] bool skipped_only_padding() const {
    if (jpeg_.input_scan_number == 0) return true;
    const bytes read = file_.first(file_.size() - jpeg_.src->bytes_in_buffer);
    const bytes skipped = read.last(std::min<std::size_t>(errors_.msg_parm.i[0], read.size()));
    return std::ranges::adjacent_find(skipped, std::not_equal_to()) == skipped.end();
  }

  /// After any other warning, libjpeg makes up pixels.
  [[nodiscard]] bool is_harmless_warning() const {
    const int code = errors_.msg_code;
    if (code == JWRN_EXTRANEOUS_DATA) return skipped_only_padding();
    return code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
  }

  static void on_error(j_common_ptr jpeg) {
    auto& self = *static_cast<jpeg_reader*>(jpeg->client_data);
    self.errors_.format_message(jpeg, self.error_.data());
    std::longjmp(self.on_failure_, 1);
  }

  static void on_message(j_common_ptr jpeg, int level) {
    const bool is_warning = level < 0;
    if (is_warning && !static_cast<jpeg_reader*>(jpeg->client_data)->is_harmless_warning()) on_error(jpeg);
  }

  bytes file_;
  jpeg_error_mgr errors_{};
  jpeg_decompress_struct jpeg_{};
  std::jmp_buf on_failure_{};
  std::array<char, JMSG_LENGTH_MAX> error_{};
};

int exif_orientation(bytes file) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(exif_data_new_from_data(file.data(), file.size()),
                                                                   exif_data_unref);
  const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  return entry != nullptr && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get())) : 1;
}

// Cameras store what the sensor saw, and a number from 1 to 8 that says how the camera was held.
image upright(image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

  image shown = transposed ? blank_image(stored.columns, stored.rows) : blank_image(stored.rows, stored.columns);
  for (int y = 0; y < shown.rows; ++y) {
    for (int x = 0; x < shown.columns; ++x) {
      int row = transposed ? x : y;
      int column = transposed ? y : x;
      if (from_bottom) row = stored.rows - 1 - row;
      if (from_right) column = stored.columns - 1 - column;
      shown.pixels[y * shown.columns + x] = stored.pixels[row * stored.columns + column];
    }
  }
  return shown;
}

std::vector<std::uint8_t> encode(const void* samples, int rows, int columns, png_uint_32 format) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = columns;
  png.height = rows;
  png.format = format;
  png.flags = PNG_IMAGE_FLAG_FAST;

  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::vector<std::uint8_t> file(size);
  if (png_image_write_to_memory(&png, file.data(), &size, 0, samples, 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot be encoded as a PNG: ") + png.message);
  }
  file.resize(size);
  return file;
}

}  // namespace

image decode_image(bytes file) {
  constexpr std::array<std::uint8_t, 4> png_start{0x89, 'P', 'N', 'G'};
  constexpr std::array<std::uint8_t, 3> jpeg_start{0xff, 0xd8, 0xff};
  if (std::ranges::starts_with(file, png_start)) return png_reader(file).read();
  if (std::ranges::starts_with(file, jpeg_start)) return upright(jpeg_reader(file).read(), exif_orientation(file));
  throw std::runtime_error(file.empty() ? "is empty" : "is neither a PNG nor a JPEG");
}

std::vector<std::uint8_t> encode_png(std::span<const std::uint8_t> grey, int rows, int columns) {
  return encode(grey.data(), rows, columns, PNG_FORMAT_GRAY);
}

std::vector<std::uint8_t> encode_png(std::span<const rgb> colour, int rows, int columns) {
  return encode(colour.data(), rows, columns, PNG_FORMAT_RGB);
}

}  // namespace examples
