// Fourier transforms of any length, as NumPy defines them: the inverse divides by the length. Each makes a fragment, or
// a chain if its first argument is the input. It is apart from <sheen/sheen.hpp>, since <complex> is slow to compile.
#pragma once

#include <complex>
#include <type_traits>
#include <utility>

#include <sheen/sheen.hpp>

#ifdef SHEEN_EDITOR
#include <sheen/editor/fft.hpp>
#else
#include <sheen/detail/steps/fourier_step.hpp>
#endif

namespace sheen::algorithms {

/// Along the last axis, or another. Real numbers count as complex ones, and integers as `double`s.
inline auto fft(axis along = {-1}) { return detail::fourier_step<1, false, false>(along.number); }
inline auto ifft(axis along = {-1}) { return detail::fourier_step<1, false, true>(along.number); }

/// Along the last two axes.
inline auto fft2() { return detail::fourier_step<2, false, false>(); }
inline auto ifft2() { return detail::fourier_step<2, false, true>(); }

/// Of real numbers. Only the first `length / 2 + 1` frequencies along the last axis are kept, since the others are
/// their conjugates.
inline auto rfft() { return detail::fourier_step<1, true, false>(); }
inline auto rfft2() { return detail::fourier_step<2, true, false>(); }

/// Real numbers from such frequencies. Their `length` along the last axis is even unless it is given.
inline auto irfft(long long length = -1) { return detail::fourier_step<1, true, true>(-1, length); }
inline auto irfft2(long long length = -1) { return detail::fourier_step<2, true, true>(-1, length); }

template <detail::operand Input, class... Rest> auto fft(Input input, Rest... rest) {
  return std::move(input) | algorithms::fft(rest...);
}
template <detail::operand Input, class... Rest> auto ifft(Input input, Rest... rest) {
  return std::move(input) | algorithms::ifft(rest...);
}
template <detail::operand Input, class... Rest> auto fft2(Input input, Rest... rest) {
  return std::move(input) | algorithms::fft2(rest...);
}
template <detail::operand Input, class... Rest> auto ifft2(Input input, Rest... rest) {
  return std::move(input) | algorithms::ifft2(rest...);
}
template <detail::operand Input, class... Rest> auto rfft(Input input, Rest... rest) {
  return std::move(input) | algorithms::rfft(rest...);
}
template <detail::operand Input, class... Rest> auto rfft2(Input input, Rest... rest) {
  return std::move(input) | algorithms::rfft2(rest...);
}
template <detail::operand Input, class... Rest> auto irfft(Input input, Rest... rest) {
  return std::move(input) | algorithms::irfft(rest...);
}
template <detail::operand Input, class... Rest> auto irfft2(Input input, Rest... rest) {
  return std::move(input) | algorithms::irfft2(rest...);
}

}  // namespace sheen::algorithms
