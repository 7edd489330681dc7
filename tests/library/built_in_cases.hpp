// The parts of the standard library that the language itself knows, and so cannot be tried as mirrors on the host.
#pragma once

#include "record.hpp"

#include <numbers>
#include <stdfloat>

namespace built_in_cases {

using library_test::record, library_test::sample;

inline int alternating_sum(std::initializer_list<int> values) {
  int sum = int(values.size());
  for (int value : values) sum = value - sum;
  return sum;
}

[[= sheen::stage]] inline record lists(sample s) {
  record out;
  const float x = s.reals[0], y = s.reals[1], z = s.reals[2];
  out(std::min({x, y, z}), std::max({x, y, z}), std::min({s.n, s.k, 9}, std::greater<>()), std::max({s.n}));
  const auto [low, high] = std::minmax({s.few[0], s.few[1], s.few[2], s.few[3]});
  out(low, high, alternating_sum({s.n, s.k, 3}), alternating_sum({}));
  out(std::ranges::min({x, y, z}), std::ranges::max({x, y, z}), std::ranges::minmax({x, y, z}).max);
  return out;
}

struct version {
  int major;
  float minor;
  auto operator<=>(const version&) const = default;
};

[[= sheen::stage]] inline record orderings(sample s) {
  record out;
  const std::strong_ordering strong = s.few[0] <=> s.few[1];
  const std::weak_ordering weak = strong;
  const std::partial_ordering partial = version{s.few[0], s.reals[0]} <=> version{s.few[1], s.reals[1]};
  out(strong < 0, strong <= 0, strong == 0, strong != 0, 0 < strong, 0 >= weak, weak > 0, weak >= 0, 0 == weak);
  out(partial < 0, partial <= 0, partial > 0, partial >= 0, partial == 0, 0 > partial, 0 <= partial);
  out(strong == std::strong_ordering::less, weak == std::weak_ordering::equivalent,
      partial == std::partial_ordering::unordered);
  out(std::is_eq(strong), std::is_neq(partial), std::is_lt(weak), std::is_lteq(partial), std::is_gt(strong),
      std::is_gteq(partial));
  out(std::is_lt(std::make_pair(s.few[0], s.n) <=> std::make_pair(s.few[1], s.k)));
  return out;
}

[[= sheen::stage]] inline record deduction(sample s) {
  record out;
  std::array values{s.n, s.k, 7};
  std::span view(values);
  std::pair both{s.n, s.reals[0]};
  std::tuple three{s.k, 0.5f, true};
  std::optional maybe = s.reals[1];
  std::complex z{s.reals[2], 1.0f};
  std::mdspan grid(s.few, 6, 8);
  std::sort(view.begin(), view.end(), std::greater{});
  out(view[1], both.second, std::get<1>(three), *maybe, norm(z), grid[s.n % 6, s.k % 8]);
  return out;
}

[[= sheen::stage]] inline record constants(sample s) {
  record out;
  out(s.reals[0] * std::numbers::pi_v<float>, s.n * std::numbers::sqrt2, std::numeric_limits<float>::epsilon());
  out(std::numeric_limits<double>::max(), std::numeric_limits<std::int8_t>::min(), std::numeric_limits<float>::digits);
  out(std::is_signed_v<char>, std::tuple_size_v<std::pair<int, int>>, std::endian::native == std::endian::little);
  return out;
}

[[= sheen::stage]] inline record global_names(sample s) {
  record out;
  const float x = s.reals[0];
  out(floorf(x), ::fabsf(x), fmodf(x, 3), fminf(x, 0.5f), floor(x * 0.1), ::fabs(0.3 * x), abs(s.k - 9),
      lroundf(s.n * 0.25f));
  return out;
}

[[= sheen::stage]] inline record halves(sample s) {
  record out;
  const auto a = std::float16_t(s.reals[0]), b = std::float16_t(s.reals[1] * 1e-5f), c = std::float16_t(s.words[0]);
  std::float16_t sum = a + b, product = a * c, chained = a * a + b;
  sum += a;
  out(float(a), float(b), float(c), float(sum), float(product), float(chained), float(-a), a < b, a == a,
      double(a) * 0.1);
  out(float(std::float16_t(s.reals[2] * 0.1)), float(std::floor(a)), float(std::abs(a)), float(std::max(a, b)),
      std::isnan(a));
  out(float(std::bit_cast<std::float16_t>(std::uint16_t(s.words[1]))), std::bit_cast<std::uint16_t>(c),
      float(a * 1.5f16));
  return out;
}

[[= sheen::stage]] inline record bytes(sample s) {
  record out;
  std::byte a{std::uint8_t(s.words[0])};
  const auto b = std::byte(s.words[1]);
  for (std::byte each : {a | b, a & b, a ^ b, ~a, a << s.k % 12, a >> 3U}) out(std::to_integer<int>(each));
  (((a |= b) <<= 1) ^= b) >>= s.k % 4;
  a &= ~b;
  out(to_integer<std::int8_t>(a), a < b);
  return out;
}

}  // namespace built_in_cases
