// SHEEN_VERIFY, on the blind spot that it is there for: a macro in a header that the generator does not read.
#include <sheen/sheen.hpp>

#include <gtest/gtest.h>

#include <complex>
#include <cstdlib>
#include <limits>
#include <stdfloat>
#include <string>
#include <vector>

#include "runtime/diagnostics/element_numbers.hpp"
#include "support/checks.hpp"
#include "support/every_device.hpp"

// To have differences to find, the scanner is shown another text than the compiler.
#ifdef SHEEN_SCANNING
#define hidden_offset 2
#else
#define hidden_offset 3
#endif

namespace {

using namespace sheen;
using namespace sheen::test;
using sheen::index;  // POSIX has a function of this name.

device open_with(const char* value, const char* id = "vulkan") {
  struct restore {
    ~restore() { unsetenv("SHEEN_VERIFY"); }
  } const afterwards;
  setenv("SHEEN_VERIFY", value, 1);
  return device::open(id);
}

class verification : public on_every_device {
 protected:
  std::string report(const auto& work) {
    return message_of<error>([&] { return work.run(checked); });
  }

  const device checked = open_with("1");
  const std::string on_device = " on device '" + checked.name() + "', ";
};

INSTANTIATE_TEST_SUITE_P(, verification, testing::Values("vulkan", "staged"), setup_name);

enum class grade : std::int8_t { low = -3 };

struct inner {
  char letter;
  std::array<double, 2> weights;
};

struct record {
  grade level;
  inner parts[2];
};

[[= stage]] record misread_from(index<2> at, int row) {
  record result{grade::low, {{'a', {0.5, 1.5}}, {'b', {2.5, 3.5}}}};
  if (at.y >= row && at.x > 0) result.parts[1].weights[0] += hidden_offset;
  return result;
}

TEST_P(verification, shows_the_first_difference) {
  EXPECT_EQ(report(indices(4, 5) | step<misread_from>(2)),
            "sheen: SHEEN_VERIFY: kernel 'misread_from' differs from the host at [2, 1].parts[1].weights[0]: 4.5" +
                on_device + "5.5 on the host (8 of 20 sampled elements differ); it has only exact operations");
}

TEST_P(verification, samples_a_large_array_to_its_end) {
  EXPECT_TRUE(contains(report(indices(50'000, 2) | step<misread_from>(49'999)), "[49999, 1]"));
}

TEST_P(verification, ignores_padding_and_is_off_by_default) {
  EXPECT_EQ((indices(4, 5) | step<misread_from>(4)).run(checked).size(), 20U);
  const auto unchecked = (indices(1, 2) | step<misread_from>(0)).run(open_with("0"));
  EXPECT_EQ(unchecked.host()[1].parts[1].weights[0], 4.5);
}

[[= stage]] float nudge(float x, float amount) { return x * (1 + amount * hidden_offset); }

TEST_P(verification, allows_exact_operations_no_error_but_flushing) {
  const float infinity = std::numeric_limits<float>::infinity();
  const array<float> specials(std::vector{0.0f, -0.0f, infinity, infinity - infinity, 1e-42f, 1.0f});
  EXPECT_EQ((specials | step<nudge>(0)).run(checked).size(), 6U);
  EXPECT_TRUE(contains(report(specials | step<nudge>(0x1p-23f)), "[5]: 1.0000002" + on_device + "1.0000004"));
}

[[= stage]] float wave(index<1> at, float amount, int first) {
  return std::sin(float(at)) / 3 + (at >= first ? amount * hidden_offset : 0);
}

[[ = stage, = fast_math ]] float fast_wave(index<1> at, float amount) {
  return std::sin(0.01f * at) + amount * hidden_offset;
}

TEST_P(verification, allows_inexact_operations_their_error) {
  EXPECT_EQ((indices(300) | step<wave>(1e-7f, 0)).run(checked).size(), 300U);
  EXPECT_TRUE(contains(report(indices(300) | step<wave>(1e-4f, 0)), "may also be rounding error that it magnifies"));
  EXPECT_EQ((indices(300) | step<fast_wave>(1e-4f)).run(checked).size(), 300U);
  EXPECT_TRUE(contains(report(indices(300) | step<fast_wave>(1e-2f)), "(300 of 300 sampled elements differ)"));
}

[[= stage]] std::complex<float> spin(index<1> at, float amount) {
  return std::polar(1.0f, float(at)) + std::complex(amount * hidden_offset, 0.0f);
}

TEST_P(verification, reads_a_complex_number_as_its_two_parts) {
  EXPECT_EQ((indices(300) | step<spin>(1e-7f)).run(checked).size(), 300U);
  EXPECT_TRUE(contains(report(indices(300) | step<spin>(1.0f)), "[0].real(): 3" + on_device + "4 on the host"));

  std::string paths;
  using mixed = std::pair<std::complex<double>, std::array<std::complex<std::float16_t>, 1>>;
  for (const detail::element_number& each : detail::numbers_of(*detail::fields_of<mixed>())) {
    paths += each.path + ' ' + std::to_string(each.first_bit) + '+' + std::to_string(each.bits) + ' ';
  }
  EXPECT_EQ(paths, ".first.real() 0+64 .first.imag() 64+64 .second[0].real() 128+16 .second[0].imag() 144+16 ");
}

[[= stage]] int neighbours(window<int, 1, 1, wrap> near, std::span<const int> table) {
  return near[-1] + near[1] * int(table.size());
}

TEST_P(verification, gives_the_host_the_inputs_that_the_device_had) {
  const array<int> input(generated(30'000, [](int at) { return at % 7; }));
  const auto work = input | repeat(3, step<neighbours>(array<int>(2))) | step<neighbours>(array<int>());
  EXPECT_TRUE(values_of(work.run(checked)) == values_of(work.run(target)));
}

TEST(verification_of_inexact_operations, only_warns_of_a_few_differences_and_only_once) {
  const device checked = open_with("1");
  const auto work = indices(300) | step<wave>(1.0f, 298);
  testing::internal::CaptureStderr();
  EXPECT_EQ(work.run(checked).size() + work.run(checked).size(), 600U);
  const std::string warning = testing::internal::GetCapturedStderr();
  EXPECT_TRUE(contains(warning, "differs from the host at [298]: "));
  EXPECT_EQ(std::ranges::count(warning, '\n'), 1);
}

TEST(verification_setting, is_0_or_1) {
  EXPECT_EQ(message_of<error>([] { return open_with("yes", "cpu"); }), "sheen: SHEEN_VERIFY must be 0 or 1, not 'yes'");
}

}  // namespace
