// The sweeps of <cmath> and <complex> on the device.
#include "complex_sweep.hpp"
#include "run_on.hpp"
#include "support/disassembly.hpp"
#include "support/simulated_driver.hpp"
#include "vulkan/module.hpp"

namespace library_test {
namespace {

template <class T>[[= sheen::stage]] T real_stage(arguments<T> a, function which) {
  return real_switch::evaluate(which, a.x, a.y, a.z);
}

template <class T>[[= sheen::stage]] point<T> complex_stage(operands<T> a, complex_function which) {
  return complex_switch::evaluate(which, a.z, a.w);
}

/// The `float` functions run on a device that has neither `double` nor 64-bit integers.
template <class T> struct device_for {
  sheen::test::simulated_driver driver{{.wide_types = std::is_same_v<T, double>}};
  sheen::device device = sheen::device::open("vulkan");
};

template <class T> void sweep_real() {
  device_for<T> target;
  sweep_every_function<T>(subnormals::may_flush, [&](function which, const auto& inputs) {
    return run_on<real_stage<T>>(target.device, inputs, which);
  });
}

template <class T> void sweep_complex() {
  device_for<T> target;
  sweep_complex_functions<T>([&](complex_function which, const auto& inputs) {
    return run_on<complex_stage<T>>(target.device, inputs, which);
  });
}

/// Sheen's own division and root run where the driver is not known to be exact, and meet the worst errors that Vulkan
/// allows on the checked device.
template <class T> void expect_the_same_bits() {
  const sheen::device cpu = sheen::device::open("cpu");
  const sheen::test::simulated_driver driver({.hides_driver = true});
  for (const char* id : {"checked", "vulkan"}) {
    const sheen::device target = sheen::device::open(id);
    const bool is_checked = id == std::string_view("checked");
    for (int each = 0; each <= int(function::lgamma); ++each) {
      const auto which = function(each);
      const bool is_own = which == function::sqrt || which == function::quotient;
      std::vector inputs = inputs_for<T>(which);
      if (is_checked && !is_own) inputs.resize(std::min<std::size_t>(inputs.size(), 3000));
      const std::vector got = run_on<real_stage<T>>(target, inputs, which);
      const std::vector wanted = run_on<real_stage<T>>(cpu, inputs, which);
      for (std::size_t i = 0, failures = 0; i < inputs.size() && failures < 3; ++i) {
        const auto [x, y, z] = inputs[i];
        // Such numbers may pass through subnormals.
        const bool is_tiny = std::ranges::any_of(std::array{x, y, z, wanted[i]}, [](T value) {
          return value != 0 &&
                 std::fabs(value) < std::sqrt(std::numeric_limits<T>::min()) / std::numeric_limits<T>::epsilon();
        });
        const bool may_flush = !is_checked && (is_subnormal(x) || is_subnormal(y) || is_subnormal(wanted[i]));
        if (ulps_between(got[i], wanted[i]) == 0 || (is_own ? may_flush : is_tiny)) continue;
        ++failures;
        ADD_FAILURE() << id << ": function " << each << std::hexfloat << " of " << x << ", " << y << ", " << z
                      << " gave " << got[i] << ", and the CPU " << wanted[i];
      }
    }
  }
}

TEST(cmath_on_device, gives_one_float_everywhere) { expect_the_same_bits<float>(); }
TEST(cmath_on_device, gives_one_double_everywhere) { expect_the_same_bits<double>(); }
TEST(cmath_on_device, float_sweep) { sweep_real<float>(); }
TEST(cmath_on_device, double_sweep) { sweep_real<double>(); }
TEST(complex_on_device, float_sweep) { sweep_complex<float>(); }
TEST(complex_on_device, double_sweep) { sweep_complex<double>(); }

[[= sheen::stage]] float fused(arguments<float> a) { return std::fma(a.x, a.y, a.z); }

TEST(cmath_on_device, fma_is_one_instruction_where_the_device_promises_it) {
  sheen::detail::vulkan::module_controls device{};
  const auto loaded = [&] {
    return sheen::test::text_of(sheen::detail::vulkan::load_module(sheen::signature<fused>, device));
  };
  EXPECT_FALSE(loaded().contains("OpFmaKHR"));
  device.fuses.float32 = true;
  EXPECT_TRUE(loaded().contains("OpFmaKHR"));
}

// The driver has instructions for the first four. The others keep the library's bodies, under the driver's rules.
[[ = sheen::stage, = sheen::fast_math ]] std::array<float, 12> fast_functions(float x) {
  return {std::sin(x),
          std::exp(x),
          std::pow(x, 1.5f),
          std::fmin(x, 2.0f),
          std::expm1(x),
          std::log10(x + 1),
          std::log1p(x),
          std::erf(x),
          std::cbrt(x),
          std::hypot(x, 2.0f),
          float(std::exp(0.5 * x)),
          float(std::cos(3.0 * x))};
}

TEST(cmath_on_device, fast_math_stays_close) {
  const auto inputs = sheen::test::generated(300, [](int i) { return 0.01f * float(i + 1); });
  const auto results = run_on<fast_functions>(sheen::device::open("vulkan"), inputs);
  ASSERT_EQ(results.size(), inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i)
    for (int which = 0; const float want : fast_functions(inputs[i])) {
      EXPECT_NEAR(results[i][which], want, 1e-3) << "function " << which << " of " << inputs[i];
      ++which;
    }
}

}  // namespace
}  // namespace library_test
