// Judges any implementation of the functions: against the host's, and against the host's in `long double`.
#pragma once

#include "cmath_inputs.hpp"
#include "ulps.hpp"

#include <gtest/gtest.h>

#include <cstdio>
#include <meta>
#include <span>

namespace library_test {

enum class subnormals { kept, may_flush };

/// The error that the approximate functions may have, of the 4 ULP that they share with the host's.
inline constexpr double own_share = 2.6;

template <class T> bool is_subnormal(T x) { return std::fpclassify(x) == FP_SUBNORMAL; }

/// The documented limits of the promise.
template <class T> bool in_range(function which, arguments<T> a, T host, subnormals mode) {
  if (which == function::fma && is_subnormal(host)) return false;
  // Steps that the host's formula takes through subnormals may flush too.
  if (which == function::lerp && mode == subnormals::may_flush)
    for (T value : {a.x, a.y, a.z})
      if (value != 0 && std::fabs(value) < std::sqrt(std::numeric_limits<T>::min()) / std::numeric_limits<T>::epsilon())
        return false;
  if (which == function::lgamma && a.x < -2 && std::fabs(host) < 1) return false;
  return true;
}

struct error {
  double to_host = 0, to_truth = 0;
};

template <class T> void print_errors(const char* name, error worst) {
  std::printf("%-14s %-6s %4.1f ULP from the host, %4.2f from the true value\n", name,
              sizeof(T) == 4 ? "float" : "double", worst.to_host, worst.to_truth);
}

template <class T> error error_at(function which, arguments<T> a, T got, subnormals mode) {
  const T host = real_switch::evaluate(which, a.x, a.y, a.z);
  if (!in_range(which, a, host, mode)) return {};
  const auto distance = mode == subnormals::kept ? ulps_between<T> : ulps_or_flushed<T>;
  if (which < function::exp) return {distance(got, host), 0};
  return {distance(got, host), distance(got, real_switch::evaluate<long double>(which, a.x, a.y, a.z))};
}

/// Where subnormals may flush, each such argument counts as itself or as zero, whichever fits better. A result that
/// comes of one and is no larger may stand for a zero of either sign.
template <class T> error least_error(function which, arguments<T> a, T got, subnormals mode) {
  error least = error_at(which, a, got, mode);
  if (mode == subnormals::kept || !(is_subnormal(a.x) || is_subnormal(a.y) || is_subnormal(a.z))) return least;
  for (T result : {got, flushed(got), flushed(got) == 0 ? -flushed(got) : got})
    for (T x : {a.x, flushed(a.x)})
      for (T y : {a.y, flushed(a.y)})
        for (T z : {a.z, flushed(a.z)}) {
          const error other = error_at(which, {x, y, z}, result, mode);
          if (other.to_truth + other.to_host < least.to_truth + least.to_host) least = other;
        }
  return least;
}

/// glibc's own error can be more than the promise leaves it, and differs from one release to the next.
inline bool host_is_loose(function which) {
  return which == function::erfc || which == function::tgamma || which == function::lgamma;
}

template <class T> void judge(function which, const char* name, const std::vector<arguments<T>>& inputs,
                              const std::vector<T>& results, subnormals mode) {
  ASSERT_EQ(results.size(), inputs.size());
  const double allowed = which < function::exp ? 0 : 4;
  error worst;
  int failures = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const error e = least_error(which, inputs[i], results[i], mode);
    worst = {std::max(worst.to_host, e.to_host), std::max(worst.to_truth, e.to_truth)};
    const bool near_host = e.to_host <= allowed || (host_is_loose(which) && std::isfinite(e.to_host));
    if ((!near_host || e.to_truth > own_share) && ++failures <= 3)
      ADD_FAILURE() << std::hexfloat << name << '(' << inputs[i].x << ", " << inputs[i].y << ", " << inputs[i].z
                    << ") gave " << results[i] << std::defaultfloat << ": " << e.to_host << " ULP from the host, "
                    << e.to_truth << " from the true value";
  }
  print_errors<T>(name, worst);
}

/// `run` takes a function and its inputs, and gives a vector of results.
template <class T> void sweep_every_function(subnormals mode, auto run) {
  template for (constexpr auto entry : std::define_static_array(std::meta::enumerators_of(^^function))) {
    const auto inputs = inputs_for<T>([:entry:]);
    judge<T>([:entry:], std::meta::identifier_of(entry).data(), inputs, run([:entry:], inputs), mode);
  }
}

}  // namespace library_test
