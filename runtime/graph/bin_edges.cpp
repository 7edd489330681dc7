#include <sheen/detail/runtime/bin_edges.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

#include <sheen/array.hpp>
#include <sheen/error.hpp>

namespace sheen::detail {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold any integer or double exactly");

using wide_integer = __int128;

/// `digits * 2^exponent`
struct binary_number {
  wide_integer digits = 0;
  int exponent = 0;

  /// With 64 digits.
  static binary_number of(long double x) {
    if (x == 0) return {.digits = 0, .exponent = std::numeric_limits<int>::min() / 2};
    const int exponent = std::ilogb(x) - 63;
    return {.digits = static_cast<wide_integer>(std::ldexp(x, -exponent)), .exponent = exponent};
  }

  /// How many units of `2^unit` it has, rounded up.
  [[nodiscard]] wide_integer in_units(int unit) const {
    return unit <= exponent ? digits << std::min(exponent - unit, 127) : -(-digits >> std::min(unit - exponent, 127));
  }

  /// The exponent just above its highest digit.
  [[nodiscard]] int top() const {
    const wide_integer magnitude = digits < 0 ? -digits : digits;
    const auto upper = static_cast<std::uint64_t>(magnitude >> 64);
    return exponent + (upper != 0 ? 64 + std::bit_width(upper) : std::bit_width(static_cast<std::uint64_t>(magnitude)));
  }
};

/// The least number of 64 digits that is no less than `((bins - k) * low + k * high) / bins`. Each step rounds up, to
/// a grid that holds the next one's, so together they round once.
long double lower_edge(binary_number low, binary_number high, int k, int bins) {
  low.digits *= bins - k;
  high.digits *= k;
  const int unit = std::max(low.top(), high.top()) - 126;
  const binary_number sum{.digits = low.in_units(unit) + high.in_units(unit), .exponent = unit};
  if (sum.digits == 0) return 0;
  const int fine = sum.top() - 127;
  const wide_integer dividend = sum.in_units(fine);
  const binary_number edge{.digits = (dividend / bins) + (dividend % bins > 0 ? 1 : 0), .exponent = fine};
  const int coarse = edge.top() - 64;
  return std::ldexp(static_cast<long double>(edge.in_units(coarse)), coarse);
}

/// The nearest `Number` in a direction, or the end of their range.
template <class Number> Number rounded(long double x, bool up) {
  using limits = std::numeric_limits<Number>;
  x = std::clamp<long double>(x, limits::lowest(), limits::max());
  if constexpr (limits::is_integer) {
    return static_cast<Number>(up ? std::ceil(x) : std::floor(x));
  } else {
    const auto nearest = static_cast<Number>(x);
    return (up ? nearest < x : nearest > x) ? std::nextafter(nearest, up ? limits::max() : limits::lowest()) : nearest;
  }
}

template <class Number> bin_table<Number> make_table(int bins, long double low, long double high) {
  using algorithm_kernels::ordered_bits;
  using bits = algorithm_kernels::bits_for<Number>;
  using real = algorithm_kernels::bin_estimate<Number>::real;
  const auto first = rounded<Number>(low, true);
  const auto last = rounded<Number>(high, false);
  if (first > high || last < low) {
    return {.edges = access::unwrap(array<bits>(std::vector<bits>(2))),
            .estimate = {.first = 1, .last = 0, .origin = 0, .scale = 0, .offset = 0}};
  }
  const binary_number from = binary_number::of(low);
  const binary_number to = binary_number::of(high);
  std::vector<bits> edges{ordered_bits(first)};
  for (int k = 1; k < bins; ++k) {
    const long double edge = lower_edge(from, to, k, bins);
    if (edge > last) break;
    edges.push_back(ordered_bits(rounded<Number>(edge, true)));
  }
  edges.push_back(ordered_bits(last) + 1);
  // Rounded up, so that a number on an edge is seldom guessed too low.
  const long double scale = bins / (high - low);
  return {.edges = access::unwrap(array<bits>(edges)),
          .estimate = {.first = ordered_bits(first),
                       .last = ordered_bits(last),
                       .origin = first,
                       .scale = rounded<real>(scale, true),
                       .offset = rounded<real>((first - low) * scale, true)}};
}

template <class... Numbers> using bin_tables = std::tuple<std::optional<bin_table<Numbers>>...>;

}  // namespace

struct bin_edges::state {
  int bins;
  long double low, high;
  std::mutex mutex;
  bin_tables<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double> tables;
};

bin_edges::bin_edges(int bins, long double low, long double high) : state_(std::make_shared<state>(bins, low, high)) {
  if (!std::isfinite(low) || !std::isfinite(high) || low >= high)
    throw error("sheen: histogram needs finite limits, with the lower one first");
}

template <class Number> const bin_table<Number>& bin_edges::table() const {
  const std::scoped_lock lock(state_->mutex);
  auto& known = std::get<std::optional<bin_table<Number>>>(state_->tables);
  if (!known) known = make_table<Number>(state_->bins, state_->low, state_->high);
  return *known;
}

template const bin_table<std::int32_t>& bin_edges::table() const;
template const bin_table<std::uint32_t>& bin_edges::table() const;
template const bin_table<std::int64_t>& bin_edges::table() const;
template const bin_table<std::uint64_t>& bin_edges::table() const;
template const bin_table<float>& bin_edges::table() const;
template const bin_table<double>& bin_edges::table() const;

}  // namespace sheen::detail
