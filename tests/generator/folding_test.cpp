#include <sheen/generator/support/folding.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <vector>

namespace sheen::generator::testing {
namespace {

template <class T> constexpr number_format format_of() {
  return {sizeof(T), std::is_signed_v<T>, std::is_floating_point_v<T>, std::is_same_v<T, bool>};
}

constexpr std::uint64_t constant_bits(float value) { return std::bit_cast<std::uint32_t>(value); }
constexpr std::uint64_t constant_bits(double value) { return std::bit_cast<std::uint64_t>(value); }
constexpr std::uint64_t constant_bits(auto value) { return static_cast<std::uint64_t>(value); }

template <class T> constexpr std::vector<T> awkward_values() {
  using limits = std::numeric_limits<T>;
  if constexpr (std::is_integral_v<T>) {
    return {T(0),
            T(1),
            T(2),
            T(7),
            T(31),
            T(32),
            T(-1),
            T(-7),
            T(0x0100'0001'0000'0001),
            T(0x7654'3210'FEDC'BA98),
            limits::min(),
            limits::max()};
  } else {
    return {0,
            -T(0),
            1,
            T(0.1),
            T(-0.75),
            3,
            200,
            T(-1e9),
            T(1e18),
            T(3e-18),
            limits::min(),
            limits::denorm_min(),
            limits::max(),
            limits::lowest(),
            limits::infinity(),
            limits::quiet_NaN(),
            -limits::quiet_NaN()};
  }
}

template <class T> void expect_folded(operation kind, T a, T b, auto expected) {
  const folded result = fold(kind, constant_bits(a), constant_bits(b), format_of<T>());
  // Only arithmetic on floats may be left for the device.
  if (!result.known && std::is_floating_point_v<decltype(expected)>) return;
  EXPECT_TRUE(result.known && result.bits == constant_bits(expected))
      << "operation " << int(kind) << " of " << a << " and " << b;
}

template <class T> void expect_integer_folding(T a, T b) {
  using wrapping = std::make_unsigned_t<T>;
  expect_folded(operation::negate, a, b, T(-wrapping(a)));
  expect_folded(operation::add, a, b, T(wrapping(a) + wrapping(b)));
  expect_folded(operation::subtract, a, b, T(wrapping(a) - wrapping(b)));
  expect_folded(operation::multiply, a, b, T(wrapping(a) * wrapping(b)));
  expect_folded(operation::complement, a, b, ~a);
  expect_folded(operation::bit_and, a, b, a & b);
  expect_folded(operation::bit_or, a, b, a | b);
  expect_folded(operation::bit_xor, a, b, a ^ b);
  if (b != 0 && (a != std::numeric_limits<T>::min() || b != T(-1))) {
    expect_folded(operation::divide, a, b, a / b);
    expect_folded(operation::remainder, a, b, a % b);
  }
  if (wrapping(b) < 8 * sizeof(T)) {
    expect_folded(operation::shift_left, a, b, a << b);
    expect_folded(operation::shift_right, a, b, a >> b);
  }
}

template <class T> void expect_folding() {
  for (const T a : awkward_values<T>()) {
    for (const T b : awkward_values<T>()) {
      expect_folded(operation::equal, a, b, a == b);
      expect_folded(operation::not_equal, a, b, a != b);
      expect_folded(operation::less, a, b, a < b);
      expect_folded(operation::less_equal, a, b, a <= b);
      expect_folded(operation::greater, a, b, a > b);
      expect_folded(operation::greater_equal, a, b, a >= b);
      if constexpr (std::is_integral_v<T>) {
        expect_integer_folding(a, b);
      } else {
        expect_folded(operation::negate, a, b, -a);
        expect_folded(operation::add, a, b, a + b);
        expect_folded(operation::subtract, a, b, a - b);
        expect_folded(operation::multiply, a, b, a * b);
        expect_folded(operation::divide, a, b, a / b);
      }
    }
  }
}

TEST(folding, operations_give_the_hosts_result) {
  expect_folding<int>();
  expect_folding<unsigned>();
  expect_folding<long>();
  expect_folding<unsigned long>();
  expect_folding<float>();
  expect_folding<double>();
}

TEST(folding, leaves_what_is_undefined) {
  EXPECT_FALSE(fold(operation::divide, 1, 0, format_of<int>()).known);
  EXPECT_FALSE(fold(operation::remainder, 1, 0, format_of<unsigned>()).known);
  EXPECT_FALSE(fold(operation::shift_left, 1, 32, format_of<int>()).known);
  EXPECT_FALSE(fold(operation::shift_right, 1, constant_bits(-1), format_of<long>()).known);
  EXPECT_TRUE(fold(operation::multiply, constant_bits(0.1F), constant_bits(3.0F), format_of<float>()).known);
}

template <class To, class From> bool conversion_is_defined(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> && !std::is_same_v<To, bool>)
    return value > std::numeric_limits<To>::min() - 1.0L && value < std::numeric_limits<To>::max() + 1.0L;
  return true;
}

template <class From, class To> void expect_conversion() {
  for (const From value : awkward_values<From>()) {
    if (!conversion_is_defined<To>(value)) continue;
    const folded result = fold_conversion(constant_bits(value), format_of<From>(), format_of<To>());
    EXPECT_TRUE(result.known && result.bits == constant_bits(static_cast<To>(value)))
        << +value << " to " << typeid(To).name();
  }
}

template <class... T> void expect_all_conversions() {
  const auto from = []<class From> { (expect_conversion<From, T>(), ...); };
  (from.template operator()<T>(), ...);
}

TEST(folding, conversions_give_the_hosts_result) {
  expect_all_conversions<bool, signed char, unsigned short, int, long, unsigned long, float, double>();
}

/// An overflow or an invalid operation would be a compile error in a user's program.
template <class T> consteval int count_constant_folds() {
  int known = 0;
  for (const T a : awkward_values<T>()) {
    for (const number_format& to : {format_of<float>(), format_of<double>(), format_of<bool>(), format_of<int>()})
      known += fold_conversion(constant_bits(a), format_of<T>(), to).known;
    for (const T b : awkward_values<T>())
      for (const operation kind :
           {operation::add, operation::subtract, operation::multiply, operation::divide, operation::less})
        known += fold(kind, constant_bits(a), constant_bits(b), format_of<T>()).known;
  }
  return known;
}

static_assert(count_constant_folds<float>() > 0 && count_constant_folds<double>() > 0 &&
              count_constant_folds<long>() > 0);

}  // namespace
}  // namespace sheen::generator::testing
