// Floating-point instructions at their worst: what Vulkan allows a device to give, and lavapipe never does. The errors
// follow from the operands, so that every run has the same.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace sheen::detail::interpreter {

/// What an instruction gives where its result is undefined. Zero might pass for right.
inline constexpr std::uint64_t undefined_bits = 0x4EADBEEF4EADBEEF;

template <class Real> Real flushed(Real x) {
  return std::fabs(x) < std::numeric_limits<Real>::min() ? std::copysign(Real(0), x) : x;
}

/// Up to `ulps` from the true value, counted in those of a `float` even for a `double`, and as far as that goes in two
/// cases of three.
template <class Real> Real disturbed(long double exact, double ulps) {
  const auto nearest = static_cast<Real>(exact);
  if (!std::isnormal(nearest)) return nearest;
  const std::uint64_t hash = (std::bit_cast<std::uint64_t>(static_cast<double>(exact)) * 0x9E3779B97F4A7C15) >> 40;
  const long double part = hash % 3 == 0 ? 1 : hash % 3 == 1 ? -1 : (static_cast<long double>(hash % 199) / 99) - 1;
  const long double bound = std::ldexp(static_cast<long double>(ulps), std::ilogb(exact) - 23);
  const auto made = static_cast<Real>(exact + (part * bound));
  return std::fabs(made - exact) > bound ? std::nextafter(made, nearest) : made;
}

template <class Real> Real worst_quotient(Real a, Real b) {
  const bool is_specified = sizeof(Real) > sizeof(float) || !(std::fabs(b) > Real(0x1p126) && std::isfinite(b));
  return is_specified ? disturbed<Real>(static_cast<long double>(a) / b, 2.5) : a * 0;
}

/// For an instruction that `SignedZeroInfNanPreserve` does not cover.
template <class Real> Real without_specials(Real x, Real result) {
  if (!std::isfinite(x)) return std::numeric_limits<Real>::max();
  return result == 0 ? -result : result;
}

template <class Real> Real worst_root(Real x) {
  return x < 0 ? -x : without_specials(x, disturbed<Real>(std::sqrt(static_cast<long double>(x)), 4.5));
}

}  // namespace sheen::detail::interpreter
