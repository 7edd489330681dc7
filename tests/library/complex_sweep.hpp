// Judges any implementation of the complex operations, part by part, as cmath_sweep.hpp does the real ones.
#pragma once

#include "cmath_sweep.hpp"

#include <complex>

namespace library_test {

// clang-format off
enum class complex_function {
  product, quotient, size_and_angle, polar, proj, sqrt, exp, log, log10, sin, cos, sinh, cosh, tan, tanh,
  pow, pow_to_real, pow_of_real
};
// clang-format on

template <class T> struct point {
  T x, y;
};

template <class T> struct operands {
  point<T> z, w;
};

}  // namespace library_test

#include "complex_switch.hpp"

namespace library_test {

template <class T> std::vector<operands<T>> inputs_for(complex_function which) {
  constexpr T infinity = std::numeric_limits<T>::infinity();
  const T specials[] = {0, -0.0, 1, -1, 0.5, -2, infinity, -infinity, std::numeric_limits<T>::quiet_NaN()};
  std::vector<point<T>> points;
  for (T x : specials)
    for (T y : specials) points.push_back({x, y});
  std::vector<operands<T>> inputs;
  for (point<T> z : points)
    for (point<T> w : points) inputs.push_back({z, w});

  number_source<T> source;
  const auto part = [&] {
    const T value = which >= complex_function::pow ? source.between(-4, 4) : source.mixed();
    return is_subnormal(value) ? T(0) : value;
  };
  for (int i = sweep_size() / 2; i > 0; --i) {
    operands<T> a{{part(), part()}, {part(), part()}};
    // The unit circle, and operands that are nearly in line, make terms cancel.
    if (i % 8 == 0) a.z = {std::cos(a.w.x), std::sin(a.w.x)};
    if (i % 8 == 1) a.w = {a.z.x * T(0.3), a.z.y * T(0.3)};
    inputs.push_back(a);
  }
  return inputs;
}

/// The documented limits of the promise.
template <class T> bool in_range(complex_function which, operands<T> a) {
  using enum complex_function;
  const auto moderate = [](T part) { return !std::isfinite(part) || std::fabs(part) <= (sizeof(T) == 4 ? 80 : 700); };
  const auto within = [](point<T> z, int binades) {
    const auto fits = [&](T part) {
      return part == 0 || !std::isfinite(part) || std::abs(std::ilogb(part)) <= binades;
    };
    return fits(z.x) && fits(z.y);
  };
  const auto ordinary = [](point<T> z) { return std::isfinite(z.x) && std::isfinite(z.y) && z.x != 0; };
  const int binades = sizeof(T) == 4 ? 40 : 400;
  if (which >= pow) return ordinary(a.z) && ordinary(a.w);
  if (which == product) return within(a.z, binades) && within(a.w, binades);
  if (which == quotient) return within(a.z, binades / 2) && within(a.w, binades / 2);
  if (which == exp || which == sinh || which == cosh) return moderate(a.z.x);
  if (which == sin || which == cos) return moderate(a.z.y);
  if (which == log || which == log10 || which == tan || which == tanh) return within(a.z, binades);
  return true;
}

/// Where an argument is not finite, C leaves the signs of some zeros and infinities open.
template <class T> bool signs_are_specified(complex_function which, operands<T> a) {
  using enum complex_function;
  if (which == quotient) return std::isfinite(a.z.x + a.z.y + a.w.x + a.w.y);
  if (which == sin || which == cos || which == tan) return std::isfinite(a.z.x) && !std::isnan(a.z.y);
  return which == product || (std::isfinite(a.z.y) && !std::isnan(a.z.x));
}

template <class T> double part_error(T got, long double want, bool signs_count) {
  if (!signs_count && (want == 0 || std::isinf(want))) return ulps_between(std::fabs(got), std::fabs(want));
  return ulps_or_flushed(got, want);
}

template <class T, class U> double point_error(complex_function which, operands<T> a, point<T> got, point<U> want) {
  if (which >= complex_function::pow) {
    // The exponential magnifies the rounding of w log z, on the host as well.
    const std::complex<long double> z(a.z.x, which == complex_function::pow_of_real ? 0 : a.z.y), w(a.w.x, a.w.y);
    const long double unit = std::hypot(want.x, want.y) * std::numeric_limits<T>::epsilon();
    return double(std::hypot(got.x - want.x, got.y - want.y) / unit / (1 + std::abs(w * std::log(z))));
  }
  const bool signs_count = signs_are_specified(which, a);
  return std::max(part_error(got.x, want.x, signs_count), part_error(got.y, want.y, signs_count));
}

template <class T> void judge(complex_function which, const char* name, const std::vector<operands<T>>& inputs,
                              const std::vector<point<T>>& results) {
  ASSERT_EQ(results.size(), inputs.size());
  // The host's formulas for these lose digits where terms cancel, and the device must lose the same.
  const bool follows_host = which <= complex_function::quotient;
  // With glibc's own error in these, two good results can be more than 4 ULP apart.
  const double allowed = which >= complex_function::sin && which <= complex_function::tanh ? 8 : 4;
  error worst;
  int failures = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto [z, w] = inputs[i];
    if (!in_range(which, inputs[i])) continue;
    const auto truth = complex_switch::evaluate<long double>(which, {z.x, z.y}, {w.x, w.y});
    const error e{point_error(which, inputs[i], results[i], complex_switch::evaluate(which, z, w)),
                  follows_host ? 0 : point_error(which, inputs[i], results[i], truth)};
    worst = {std::max(worst.to_host, e.to_host), std::max(worst.to_truth, e.to_truth)};
    if (!(e.to_host <= allowed && e.to_truth <= 4) && ++failures <= 3)
      ADD_FAILURE() << std::hexfloat << name << " of " << std::complex(z.x, z.y) << " and " << std::complex(w.x, w.y)
                    << " gave " << std::complex(results[i].x, results[i].y) << ", not "
                    << std::complex(truth.x, truth.y) << std::defaultfloat << ": " << e.to_host
                    << " ULP from the host, " << e.to_truth << " from the true value";
  }
  print_errors<T>(name, worst);
}

template <class T> void sweep_complex_functions(auto run) {
  template for (constexpr auto entry : std::define_static_array(std::meta::enumerators_of(^^complex_function))) {
    const auto inputs = inputs_for<T>([:entry:]);
    judge<T>([:entry:], std::meta::identifier_of(entry).data(), inputs, run([:entry:], inputs));
  }
}

}  // namespace library_test
