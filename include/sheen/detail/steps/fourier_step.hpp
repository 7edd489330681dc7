// A Fourier transform as an algorithm, after a stage that converts its input if need be.
#pragma once

#include <complex>
#include <meta>
#include <utility>

#include <sheen/algorithms/steps.hpp>
#include <sheen/detail/runtime/fourier.hpp>

namespace sheen::detail {

template <int Axes, bool IsReal, bool IsInverse> struct transforming {
  static constexpr const char* names[] = {"fft", "ifft", "rfft", "irfft", "fft2", "ifft2", "rfft2", "irfft2"};
  static constexpr const char* name = names[(4 * (Axes - 1)) + (IsReal ? 2 : 0) + (IsInverse ? 1 : 0)];
  static constexpr int operands = 1;
  static constexpr bool takes_reals = IsReal && !IsInverse;

  long long axis, length;

  static consteval std::meta::info real_of(std::meta::info type) {
    if (is_instance(type, ^^std::complex)) type = std::meta::template_arguments_of(type)[0];
    return std::meta::is_integral_type(type) ? ^^double : type;
  }

  static consteval std::meta::info complex_of(std::meta::info real) {
    return std::meta::substitute(^^std::complex, {
                                                     real});
  }

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    const std::meta::info given = inputs[0].element, real = real_of(given);
    if (real != (^^float)&&real != (^^double))
      refuse({name, " needs floats, doubles, integers or complex numbers, not ", given});
    if (takes_reals && is_instance(given, ^^std::complex))
      refuse({name, " needs real numbers; fft and fft2 take complex ones"});
    if (inputs[0].rank < Axes) refuse({name, " needs an array of rank ", Axes, " or more, not ", inputs[0].rank});
    const std::meta::info wanted = takes_reals ? real : complex_of(real);
    if (wanted == given) return {};
    return {std::meta::substitute(^^kernels::convert, {
                                                          wanted, given})};
  }

  static consteval checked_algorithm check(const item_types& inputs) {
    const std::meta::info real = real_of(inputs[0].element);
    return {IsReal && IsInverse ? real : complex_of(real), inputs[0].rank, 1};
  }

  template <class Element, class Input> untyped_array run(const passes& device, Input in) const {
    return fourier_transform<typename[:real_of(^^Element):]>(
        device, std::move(in.array), {name, Axes, IsReal, IsInverse, static_cast<int>(axis), length});
  }
};

template <int Axes, bool IsReal, bool IsInverse> auto fourier_step(int axis = -1, long long length = -1) {
  using algorithm = transforming<Axes, IsReal, IsInverse>;
  return detail::generic_stage<algorithm>(std::identity()) | detail::algorithm_step(algorithm{axis, length});
}

}  // namespace sheen::detail
