// The Fourier transforms against their definition.
#include <sheen/fft.hpp>

#include <numbers>
#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace fourier {

using sheen::array;
using std::vector;
using namespace sheen::test;

using exact = std::complex<double>;

double noise(int i) { return (double(unsigned(i + 1) * unsigned(i + 7) * 2654435761U >> 8) / (1 << 23)) - 1; }

template <class Real> vector<std::complex<Real>> signal(int count) {
  return generated(count, [](int i) { return std::complex<Real>(Real(noise(2 * i)), Real(noise((2 * i) + 1))); });
}

/// Along the middle axis of `[any, length, stride]`, for the first `kept` frequencies.
template <class T> vector<exact> by_definition(const vector<T>& x, int length, int stride, int kept) {
  const vector<exact> roots =
      generated(length, [&](int k) { return std::polar(1.0, -2 * std::numbers::pi * k / length); });
  return generated(int(x.size()) / length * kept, [&](int i) {
    const int k = i / stride % kept, first = (i / stride / kept * length * stride) + (i % stride);
    exact total;
    for (long long j = 0; j < length; ++j) total += exact(x[first + (j * stride)]) * roots[j * k % length];
    return total;
  });
}

/// Relative, in the Euclidean norm.
template <class T, int Rank, class U> double error_of(const array<T, Rank>& result, const vector<U>& expected) {
  if (result.size() != expected.size()) return 1;
  double wrong = 0, all = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    wrong += std::norm(exact(result.host()[i]) - exact(expected[i]));
    all += std::norm(exact(expected[i]));
  }
  return std::sqrt(wrong / all);
}

class transforms : public on_every_device {
 protected:
  template <class Real> void check_lengths(std::initializer_list<int> lengths, int rows, double tolerance) {
    for (const int length : lengths) {
      const auto x = signal<Real>(rows * length);
      const auto spectrum = sheen::fft(array<std::complex<Real>, 2>(x, rows, length)).run(target);
      EXPECT_LT(error_of(spectrum, by_definition(x, length, 1, length)), tolerance) << length;
      EXPECT_LT(error_of(sheen::ifft(spectrum).run(target), x), tolerance) << length;
    }
  }
};

TEST_P(transforms, take_any_length) {
  check_lengths<float>({1, 2, 3, 11, 16, 35, 97, 128, 360}, 17, 1e-6);
  check_lengths<float>({256, 1009, 2100}, 1, 1e-6);
  check_lengths<double>({7, 26, 160}, 16, 1e-14);
}

TEST_P(transforms, take_two_axes_or_any_one) {
  for (const auto& [rows, columns] : {std::pair(32, 48), std::pair(13, 5), std::pair(200, 3)}) {
    const auto x = signal<float>(2 * rows * columns);
    const array<std::complex<float>, 3> images(x, 2, rows, columns);
    const vector<exact> down = by_definition(x, rows, columns, rows);
    EXPECT_LT(error_of(sheen::fft(images, sheen::axis{1}).run(target), down), 1e-6) << rows;
    EXPECT_LT(error_of(sheen::fft2(images).run(target), by_definition(down, columns, 1, columns)), 1e-6) << rows;
    EXPECT_LT(error_of((images | sheen::fft2() | sheen::ifft2()).run(target), x), 1e-6) << rows;
  }
}

TEST_P(transforms, of_reals_keep_half_the_frequencies) {
  for (const int length : {1, 2, 9, 22, 600}) {
    const vector<float> x = generated(3 * length, [](int i) { return float(noise(i)); });
    const array<float, 2> rows(x, 3, length);
    const int kept = (length / 2) + 1;
    const vector<exact> across = by_definition(x, length, 1, kept);
    EXPECT_LT(error_of(sheen::rfft(rows).run(target), across), 1e-6) << length;
    EXPECT_LT(error_of(sheen::rfft2(rows).run(target), by_definition(across, 3, kept, 3)), 1e-6) << length;
    EXPECT_LT(error_of((rows | sheen::rfft2() | sheen::irfft2(length)).run(target), x), 1e-6) << length;
  }
  EXPECT_LT(error_of(sheen::fft(array<float>{1, 2, 3, 4}).run(target), vector<exact>{10, {-2, 2}, -2, {-2, -2}}), 1e-7);
}

TEST_P(transforms, say_what_does_not_fit) {
  const array<std::complex<float>> three(3), none;
  EXPECT_EQ(sheen::irfft(three).run(target).size(), 4U);
  EXPECT_EQ(message_of<sheen::error>([&] { return sheen::irfft(three, 8).run(target); }),
            "sheen: irfft needs 5 frequencies for a length of 8, not 3");
  EXPECT_EQ(message_of<sheen::error>([&] { return sheen::fft(none).run(target); }),
            "sheen: fft needs a length of at least 1 along its axes");
  EXPECT_TRUE(sheen::fft(array<std::complex<float>, 2>(0, 4)).run(target).empty());
}

INSTANTIATE_TEST_SUITE_P(devices, transforms, every_setup(), setup_name);

}  // namespace fourier
