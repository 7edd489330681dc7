#include "algorithms/fourier_tables.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <cstdint>
#include <list>
#include <mutex>
#include <numbers>
#include <utility>

namespace sheen::detail::fourier {
namespace {

using number = std::complex<double>;

constexpr int tile_columns = 16;

/// `exp(-2 pi i turn / order)`. The angle is brought into the first quadrant exactly.
number root(long long turn, long long order) {
  const long long quarters = 4 * (turn % order);
  const double angle = std::numbers::pi / 2 * static_cast<double>(quarters % order) / static_cast<double>(order);
  number result(std::cos(angle), -std::sin(angle));
  for (long long quadrant = quarters / order; quadrant > 0; --quadrant) result = {result.imag(), -result.real()};
  return result;
}

template <class T, class Value> untyped_array table_of(const std::vector<Value>& values) {
  untyped_array made(shape_of(values.size()), sizeof(T));
  std::ranges::transform(values, static_cast<T*>(made.write()), [](const Value& each) { return T(each); });
  return made;
}

untyped_array rounded(std::size_t size, const std::vector<number>& values) {
  return size == sizeof(float) ? table_of<std::complex<float>>(values) : table_of<number>(values);
}

enum class table_kind : std::uint8_t { pass, chirp, untangling };

/// The cache is bounded by dropping what was used longest ago. It never holds a device's copy, and so no device.
template <class Make>
pass_tables remembered(table_kind kind, std::size_t size, int first, int second, const Make& make) {
  constexpr std::size_t most_bytes = std::size_t{1} << 27, most_tables = 64;
  static std::mutex mutex;
  static std::list<std::pair<std::array<int, 4>, pass_tables>> recent;
  const std::array key{static_cast<int>(kind), static_cast<int>(size), first, second};
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find(recent, key, [](const auto& each) { return each.first; });
  found == recent.end() ? recent.push_front({key, make()}) : recent.splice(recent.begin(), recent, found);
  const pass_tables wanted = recent.front().second;
  std::size_t bytes = 0, count = 0;
  std::erase_if(recent, [&](const auto& each) {
    bytes += each.second.roots.count() * each.second.roots.element_size();
    return bytes > most_bytes || ++count > most_tables;
  });
  return wanted;
}

std::vector<int> radices_of(int length) {
  std::vector<int> radices;
  for (const int radix : {7, 5, 3, 8, 4, 2}) {
    // Two of 4 are quicker than an 8 and a 2.
    for (; length % radix == 0 && (radix != 8 || length != 16); length /= radix) radices.push_back(radix);
  }
  return radices;
}

/// On the host and in double precision, since its errors would be in every result.
std::vector<number> transformed(std::vector<number> values) {
  const std::size_t length = values.size();
  std::vector<number> roots(length), next(length);
  for (std::size_t k = 0; k < length; ++k) roots[k] = root(static_cast<long long>(k), static_cast<long long>(length));
  std::size_t stride = 1;
  for (const std::size_t radix : radices_of(static_cast<int>(length))) {
    const std::size_t line = length / radix;
    for (std::size_t at = 0; at < length; ++at) {
      const std::size_t k = at / stride % radix, part = at / stride / radix * stride;
      number total;
      for (std::size_t j = 0; j < radix; ++j)
        total += values[(j * line) + part + (at % stride)] * roots[j * k % radix * line];
      next[at] = total * roots[part * k];
    }
    values.swap(next);
    stride *= radix;
  }
  return values;
}

pass_tables make_pass_tables(std::size_t size, int length, int rest) {
  pass_tables made;
  const std::vector<int> radices = radices_of(length);
  std::vector<int> places(length);
  int block = length, weight = 1;
  for (int step = 0; const int radix : radices) {
    made.radices |= static_cast<unsigned>(radix) << (4 * step++);
    const int distance = block / radix;
    for (int k = 0; k < length; ++k) places[k] += k / weight % radix * distance;
    for (int at = 0; at < length / radix; ++at)
      places.append_range(std::array{(at / distance * block) + (at % distance), at % distance * weight});
    block = distance;
    weight *= radix;
  }
  std::vector<number> roots;
  roots.reserve(length);
  for (int k = 0; k < length; ++k) roots.push_back(root(k, length));
  if (const int order = length * rest; rest > 1) {
    made.low_bits = std::bit_width(static_cast<unsigned>(order)) / 2;
    for (int k = 0; k < 1 << made.low_bits; ++k) roots.push_back(root(k, order));
    made.first_high = static_cast<int>(roots.size());
    for (long long k = 0; k < order; k += 1 << made.low_bits) roots.push_back(root(k, order));
    made.first_of_columns = static_cast<int>(roots.size());
    for (long long k = 0; k < length; ++k) {
      for (int column = 0; column < tile_columns; ++column) roots.push_back(root(k * column, order));
    }
  }
  made.roots = rounded(size, roots);
  made.places = table_of<int>(places);
  return made;
}

}  // namespace

std::vector<int> pass_lengths(int length, int longest, int fewest) {
  std::vector<int> primes;
  for (const int prime : {7, 5, 3, 2}) {
    for (; length % prime == 0; length /= prime) primes.push_back(prime);
  }
  if (length != 1) return {};
  for (int count = fewest;; ++count) {
    std::vector<int> lengths(count, 1);
    for (const int prime : primes) *std::ranges::min_element(lengths) *= prime;
    if (std::ranges::max(lengths) <= longest) return lengths;
  }
}

long long smooth_length(long long length) {
  auto best = static_cast<long long>(std::bit_ceil(static_cast<unsigned long long>(length)));
  for (long long fives = 1; fives < best; fives *= 5) {
    for (long long odd = fives; odd < best; odd *= 3) {
      long long candidate = odd;
      while (candidate < length) candidate *= 2;
      best = std::min(best, candidate);
    }
  }
  return best;
}

pass_tables tables_for_pass(std::size_t size, int length, int rest) {
  return remembered(table_kind::pass, size, length, rest, [&] { return make_pass_tables(size, length, rest); });
}

untyped_array chirp(std::size_t size, int length) {
  const auto make = [&] {
    std::vector<number> values(length);
    for (long long k = 0; k < length; ++k) values[k] = root(k * k, 2LL * length);
    return pass_tables{.roots = rounded(size, values)};
  };
  return remembered(table_kind::chirp, size, length, 0, make).roots;
}

untyped_array chirp_spectrum(std::size_t size, int length, int period) {
  const auto make = [&] {
    std::vector<number> values(period);
    for (long long k = 0; k < length; ++k)
      values[(period - k) % period] = values[k] = std::conj(root(k * k, 2LL * length));
    return pass_tables{.roots = rounded(size, transformed(std::move(values)))};
  };
  return remembered(table_kind::chirp, size, length, period, make).roots;
}

untyped_array untangling_roots(std::size_t size, int half, bool is_inverse) {
  return remembered(table_kind::untangling, size, half, is_inverse ? 1 : 0,
                    [&] {
                      std::vector<number> values;
                      for (int k = 0; k <= half; ++k) {
                        const number forward = root(k, 2LL * half) * number(0, -0.5);
                        values.push_back(is_inverse ? std::conj(forward) : forward);
                      }
                      return pass_tables{.roots = rounded(size, values)};
                    })
      .roots;
}

}  // namespace sheen::detail::fourier
