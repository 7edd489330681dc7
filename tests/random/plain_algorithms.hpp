// What each algorithm is documented to give, as plain host code.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <tuple>
#include <type_traits>
#include <vector>

namespace random_programs::plain {

/// The chain is an error for data of this size.
struct no_elements {};

auto generate(std::size_t count, auto element_at) {
  std::vector<decltype(element_at(0))> made;
  made.reserve(count);
  for (int at = 0; at < int(count); ++at) made.push_back(element_at(at));
  return made;
}

/// A function takes a tuple whole, or else its parts.
template <class Function, class T, class... Arguments>
auto call(Function function, const T& element, Arguments... arguments) {
  if constexpr (std::is_invocable_v<Function, T, Arguments...>)
    return function(element, arguments...);
  else
    return std::apply([&](auto... parts) { return function(parts..., arguments...); }, element);
}

auto zip(const auto& first, const auto&... rest) {
  return generate(first.size(), [&](int at) { return std::tuple(first[at], rest[at]...); });
}

auto map(const auto& in, auto function, auto... arguments) {
  return generate(in.size(), [&](int at) { return plain::call(function, in[at], arguments...); });
}

/// The function takes the position first.
auto map_over(std::size_t count, const auto& in, auto function) {
  return generate(count, [&](int at) {
    if constexpr (std::is_arithmetic_v<std::remove_cvref_t<decltype(in[at])>>)
      return function({at}, in[at]);
    else
      return std::apply([&](auto... parts) { return function({at}, parts...); }, in[at]);
  });
}

auto filter(auto in, auto predicate, auto... arguments) {
  std::erase_if(in, [&](const auto& element) { return !plain::call(predicate, element, arguments...); });
  return in;
}

auto gather(const auto& in, const auto& positions) {
  return generate(positions.size(), [&](int at) { return in[positions[at]]; });
}

template <class T> std::vector<T> scatter(const std::vector<T>& in, const auto& positions, std::vector<T> base) {
  for (std::size_t at = 0; at < in.size(); ++at) base[positions[at]] = in[at];
  return base;
}

template <class T> std::vector<T> concatenate(std::vector<T> first, const std::vector<T>& second) {
  first.append_range(second);
  return first;
}

auto slice(const auto& in, std::size_t first, std::size_t last) {
  return generate(last - first, [&](int at) { return in[first + at]; });
}

/// A NaN is the greatest key.
auto sort_by(auto in, auto key_of, bool descends) {
  std::ranges::stable_sort(in, [&](const auto& left, const auto& right) {
    const auto a = key_of(descends ? right : left);
    const auto b = key_of(descends ? left : right);
    return a < b || (!std::isnan(a) && std::isnan(b));
  });
  return in;
}

template <class T, class Combine> auto inclusive_scan(const std::vector<T>& in, Combine combine) {
  std::invoke_result_t<Combine, T, T> total{};
  return generate(in.size(), [&](int at) { return total = at == 0 ? in[0] : combine(total, in[at]); });
}

template <class Sum> std::vector<Sum> exclusive_scan(const auto& in, Sum total, auto combine) {
  return generate(in.size(), [&](int at) { return total = at == 0 ? total : combine(total, in[at - 1]); });
}

auto reduce(const auto& in, auto combine) {
  if (in.empty()) throw no_elements();
  return inclusive_scan(in, combine).back();
}

auto sum(const auto& in) { return in.empty() ? 0 : plain::reduce(in, std::plus<>()); }

// These two pass over a NaN.
auto min(const auto& in) {
  return plain::reduce(in, [](auto a, auto b) { return b < a || std::isnan(a) ? b : a; });
}

auto max(const auto& in) {
  return plain::reduce(in, [](auto a, auto b) { return a < b || std::isnan(a) ? b : a; });
}

bool is_sorted(const auto& in) { return std::ranges::adjacent_find(in, std::greater<>()) == in.end(); }

/// It does not divide, and so is exact for up to 64 bins between limits that have few digits.
std::vector<int> histogram(const auto& in, int bins, long double low, long double high) {
  std::vector<int> counts(bins);
  for (const long double x : in) {
    int bin = 0;
    while (bin < bins - 1 && x * bins >= (low * bins) + ((bin + 1) * (high - low))) ++bin;
    counts[bin] += x >= low && x <= high;
  }
  return counts;
}

/// What `total_of` makes of each line along an axis of a matrix.
auto along(int axis, int rows, int columns, const auto& in, auto total_of) {
  return generate(axis == 0 ? columns : rows, [&](int line) {
    return total_of(generate(axis == 0 ? rows : columns,
                             [&](int at) { return in[axis == 0 ? (at * columns) + line : (line * columns) + at]; }));
  });
}

}  // namespace random_programs::plain
