// The device's <cmath> as host code, with subnormals kept and flushed.
#include "complex_sweep.hpp"
#include "mirrored.hpp"

#include <stdfloat>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace mirrored {
#include "cmath_switch.hpp"
#include "complex_switch.hpp"
}  // namespace mirrored

namespace library_test {
namespace {

namespace tested = sheen::generator::library;

// Opaque to the optimiser, which would otherwise move arithmetic across a change of the flushing mode.
template <class T> [[gnu::noipa]] std::vector<T> run(function which, const std::vector<arguments<T>>& inputs) {
  std::vector<T> results;
  for (auto [x, y, z] : inputs) results.push_back(mirrored::real_switch::evaluate(which, x, y, z));
  return results;
}

TEST(cmath_on_host, float_sweep) { sweep_every_function<float>(subnormals::kept, run<float>); }
TEST(cmath_on_host, double_sweep) { sweep_every_function<double>(subnormals::kept, run<double>); }

#ifdef __SSE2__
template <class T> std::vector<T> run_flushing(function which, const std::vector<arguments<T>>& inputs) {
  constexpr unsigned flush_results_and_operands = 0x8040;
  const unsigned before = _mm_getcsr();
  _mm_setcsr(before | flush_results_and_operands);
  std::vector<T> results = run(which, inputs);
  _mm_setcsr(before);
  return results;
}

TEST(cmath_on_host, float_sweep_flushing) { sweep_every_function<float>(subnormals::may_flush, run_flushing<float>); }
TEST(cmath_on_host, double_sweep_flushing) {
  sweep_every_function<double>(subnormals::may_flush, run_flushing<double>);
}
#endif

template <class T> std::vector<point<T>> run_complex(complex_function which, const std::vector<operands<T>>& inputs) {
  std::vector<point<T>> results;
  for (auto [z, w] : inputs) results.push_back(mirrored::complex_switch::evaluate(which, z, w));
  return results;
}

TEST(complex_on_host, float_sweep) { sweep_complex_functions<float>(run_complex<float>); }
TEST(complex_on_host, double_sweep) { sweep_complex_functions<double>(run_complex<double>); }

std::uint32_t bits_of(float x) { return std::bit_cast<std::uint32_t>(x); }

TEST(half_on_host, every_pattern_survives_a_copy) {
  for (std::uint32_t bits = 0; bits < 0x10000; ++bits) {
    const float got = tested::half_to_float(bits), want = std::bit_cast<std::float16_t>(std::uint16_t(bits));
    ASSERT_TRUE(bits_of(got) == bits_of(want) || (std::isnan(got) && std::isnan(want))) << bits;
    ASSERT_EQ(tested::float_to_half(got), bits);
  }
}

// The stride meets every half and every tie between two, and the offsets lie on either side of those.
TEST(half_on_host, rounds_as_the_host_does) {
  for (std::uint32_t coarse = 0; coarse < 1 << 20; ++coarse)
    for (int offset : {-1, 0, 1}) {
      const auto x = std::bit_cast<float>((coarse << 12) + offset);
      const auto want = static_cast<std::float16_t>(x);
      ASSERT_EQ(bits_of(tested::round_to_half(x)), bits_of(want)) << std::hexfloat << x;
      ASSERT_EQ(tested::float_to_half(x) | (std::isnan(x) ? 0x200 : 0), std::bit_cast<std::uint16_t>(want));
      const double wide = std::bit_cast<float>(coarse << 12) * (1 + offset * 0x1p-50);
      ASSERT_EQ(bits_of(tested::round_double_to_half(wide)), bits_of(static_cast<std::float16_t>(wide))) << wide;
    }
}

// Four ULP would allow otherwise, but programs count digits with log10 and take pi from atan.
template <class T> void expect_exact_cases() {
  constexpr long double exact_integers = 2 / std::numeric_limits<T>::epsilon();
  for (int base = 2; base < 300; ++base) {
    T power = 1;
    for (int n = 0; power < exact_integers; ++n, power *= base) {
      EXPECT_EQ(tested::pow(T(base), T(n)), power) << base << '^' << n;
      if (base == 10) {
        EXPECT_EQ(tested::log10(power), n);
      }
    }
    EXPECT_EQ(tested::pow(T(base * base), T(0.5)), base);
    EXPECT_EQ(tested::hypot(T(3 * base), T(4 * base)), 5 * base);
    EXPECT_EQ(tested::cbrt(T(base / 2) * T(base / 2) * T(base / 2)), base / 2);
  }
  for (int n = -120; n < 120; ++n) {
    EXPECT_EQ(tested::exp2(T(n)), std::ldexp(T(1), n));
    EXPECT_EQ(tested::log2(std::ldexp(T(1), n)), n);
  }
  T factorial = 1;
  for (int n = 1; factorial < exact_integers; factorial *= n++) EXPECT_EQ(tested::tgamma(T(n)), factorial);
  constexpr T pi = std::numbers::pi_v<T>;
  EXPECT_EQ(4 * tested::atan(T(1)), pi);
  EXPECT_EQ(2 * tested::asin(T(1)), pi);
  EXPECT_EQ(tested::acos(T(-1)), pi);
  EXPECT_EQ(tested::atan2(T(0), T(-1)), pi);
  for (T one : {tested::exp(T(0)), tested::cos(T(0)), tested::cosh(T(0)), tested::erfc(T(0)), tested::tanh(T(30)),
                tested::erf(T(7)), tested::sin(pi / 2)})
    EXPECT_EQ(one, 1);
}

TEST(cmath_on_host, float_exact_cases) { expect_exact_cases<float>(); }
TEST(cmath_on_host, double_exact_cases) { expect_exact_cases<double>(); }

// These are nearer to a multiple of pi / 2 than any other number of their type.
TEST(cmath_on_host, hardest_angles) {
  EXPECT_LE(ulps_between(tested::cos(0x1.f37c8ap+95f), std::cos(0x1.f37c8ap+95L)), 1);
  EXPECT_LE(ulps_between(tested::cos(0x1.6ac5b262ca1ffp+849), std::cos(0x1.6ac5b262ca1ffp+849L)), 1);
}

}  // namespace
}  // namespace library_test
