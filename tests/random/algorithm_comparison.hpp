// The data that chains of algorithms run on, the functions that they share, and the check of their results.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <limits>
#include <sheen/sheen.hpp>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "grid_comparison.hpp"
#include "plain_algorithms.hpp"
#include "sampler.hpp"

namespace random_programs {

/// A whole number below 5 in magnitude, unless it is not finite. Totals of these are the same in any order.
template <class T> T digit(T x) {
  if constexpr (std::is_integral_v<T>)
    return T(x % 5);
  else
    return x > -100 && x < 100 ? T(int(x) % 5) : std::isfinite(x) ? T(1) : x;
}

/// Associative, but not commutative.
struct last_nonzero {
  template <class T> T operator()(T a, T b) const { return b != 0 ? b : a; }
};

// Sheen does not know these orders, and so sorts by merging. The first gives a NaN no place.
struct plain_less {
  template <class T> bool operator()(const T& a, const T& b) const { return a < b; }
};
struct nan_last {
  template <class T> bool operator()(T a, T b) const {
    if constexpr (std::is_floating_point_v<T>)
      return a < b || (!std::isnan(a) && std::isnan(b));
    else
      return a < b;
  }
};

template <class T> int sign_class(T x) { return x < 0 ? 0 : x == 0 ? 1 : x > 0 ? 2 : 3; }

template <class T>[[= sheen::kernel]] void tally(sheen::group<32> g, std::span<const T> in, std::span<int> counts) {
  for (auto t : g.threads())
    if (const int at = (g.x * g.size) + t; at < int(in.size())) ++std::atomic_ref(counts[sign_class(in[at])]);
}

/// One run of a chain. Each comparison gives where the result differs, or nothing.
class chain_trial {
 public:
  /// One NaN decides a total, so some runs have few or none.
  enum class specials : std::uint8_t { none, one_nan, many };

  chain_trial(const sheen::device& device, int length, specials mix)
      : length(length), device_(device), mix_(mix), values_((3 * length) + static_cast<int>(mix)) {}

  const int length;

  template <class T> T number() { return values_.any<T>(); }

  template <class T> std::vector<T> numbers(std::size_t count) {
    std::vector<T> made = plain::generate(count, [&](int /*at*/) { return values_.any<T>(); });
    if constexpr (std::is_floating_point_v<T>) {
      for (T& each : made)
        if (!std::isfinite(each)) each = mix_ != specials::many ? T(2) : values_.any<bool>() ? each : -each;
      if (mix_ != specials::none && count > 0) made[values_.below(count)] = std::numeric_limits<T>::quiet_NaN();
    }
    return made;
  }

  template <class T> std::vector<T> positions(std::size_t count, std::size_t limit) {
    return plain::generate(limit == 0 ? 0 : count, [&](int /*at*/) { return T(values_.below(limit)); });
  }

  std::string compare(const auto& chain, const auto& expected) const {
    const auto result = chain.run(device_);
    return difference(result.host(), expected);
  }

  std::string compare_unless_refused(const auto& chain, const auto& expected) const {
    try {
      return compare(chain, expected);
    } catch (const sheen::error& refusal) {
      return std::string(refusal.what()).contains("groups") ? "" : refusal.what();
    }
  }

  /// For tuples sorted by `<`, which may come in any order if one holds a NaN.
  template <class Tuple> std::string compare_sorted(const auto& chain, std::vector<Tuple> elements) const {
    if (std::ranges::all_of(elements, [](const Tuple& each) { return each <= each; })) {
      std::ranges::stable_sort(elements, std::less<>());
      return compare(chain, elements);
    }
    const auto result = chain.run(device_);
    return in_order_of_bits(result.host()) == in_order_of_bits(elements) ? "" : "in which elements it has";
  }

 private:
  static auto in_order_of_bits(const auto& tuples) {
    auto all = plain::generate(tuples.size(), [&](int at) {
      const auto [... parts] = tuples[at];
      return std::array{std::bit_cast<u64>(std::isnan(parts) ? std::nan("") : double(parts))...};
    });
    std::ranges::sort(all);
    return all;
  }

  template <class Found, class Wanted> static std::string difference(const Found& found, const Wanted& wanted) {
    if constexpr (std::is_same_v<typename Found::value_type, typename Wanted::value_type>) {
      if (found.size() != wanted.size()) return "in its size";
      for (std::size_t at = 0; at < wanted.size(); ++at)
        if (!is_same_element(found[at], wanted[at])) return "at element " + std::to_string(at);
      return "";
    } else {
      return "in the type of its elements";
    }
  }

  sheen::device device_;
  specials mix_;
  sampler values_;
};

template <auto Run> std::string compare_algorithms(const sheen::device& device) {
  using enum chain_trial::specials;
  for (const int length : {0, 1, 2, 37, 1000, 9001}) {
    for (const auto mix : {none, one_nan, many}) {
      try {
        chain_trial trial(device, length, mix);
        if (const std::string where = Run(trial); !where.empty())
          return where + ", from " + std::to_string(length) + " elements";
      } catch (const plain::no_elements&) {
        continue;
      }
    }
  }
  return "";
}

}  // namespace random_programs
