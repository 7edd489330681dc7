// A whole Sobel pipeline in one file, with the reading and writing of images left to other files.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <generator>
#include <sheen/sheen.hpp>

struct rgb {
  std::uint8_t r, g, b;
};

sheen::array<rgb, 2> read_image(const std::filesystem::path& file);
void write_image(const sheen::array<std::uint8_t, 2>& image, const std::filesystem::path& folder);

[[= sheen::source]] std::generator<sheen::array<rgb, 2>> frames(std::filesystem::path folder) {
  for (const auto& file : std::filesystem::directory_iterator(folder)) co_yield read_image(file);
}

[[= sheen::stage]] std::uint8_t luma(rgb p) { return (77 * p.r + 150 * p.g + 29 * p.b + 128) >> 8; }

[[= sheen::stage]] std::uint8_t edges(sheen::window<std::uint8_t, 1> w, float gain) pre(gain > 0) {
  int gx = w[-1, 1] + 2 * w[0, 1] + w[1, 1] - w[-1, -1] - 2 * w[0, -1] - w[1, -1];
  int gy = w[1, -1] + 2 * w[1, 0] + w[1, 1] - w[-1, -1] - 2 * w[-1, 0] - w[-1, 1];
  return std::min(255.0f, gain * std::sqrt(float(gx * gx + gy * gy)) + 0.5f);
}

[[= sheen::sink]] void save(const sheen::array<std::uint8_t, 2>& image, std::filesystem::path folder) {
  write_image(image, folder);
}

int main() {
  using sheen::step;
  (step<frames>("in") | step<luma>() | step<edges>(1.0f) | step<save>("out")).run();
}
