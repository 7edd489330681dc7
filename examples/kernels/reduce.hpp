// A sum from the combinators. Each group sums a chunk, and launches follow one another until one chunk is left.
#pragma once

#include <algorithm>
#include <functional>
#include <sheen/compose.hpp>
#include <sheen/sheen.hpp>
#include <span>
#include <utility>
#include <vector>

#include "runs.hpp"

namespace examples::kernels {

inline constexpr int chunk_length = 4096;

/// Adds the two halves of an array, whose length is a power of two, until one element is left. It works at any level.
template <class Workers, class Array> auto sum_by_halves(const Workers& at, const Array& values) {
  using namespace sheen::compose;
  return iterate_in_place(
      at, push(at, values), [](const auto& left) { return left.size() > 1; },
      [](const auto& left) {
        const auto [first, second] = halve(left);
        return zip_with(first, second, std::plus<>());
      });
}

[[ = sheen::kernel, = sheen::no_init ]] inline void sum_chunks(sheen::group<256> g, std::span<const int> in,
                                                               std::span<int> out) {
  using namespace sheen::compose;
  const auto chunk = slice(view(in), g.x * chunk_length, chunk_length);
  const auto partial_sums = generate<256>([=](int first) {
    int sum = 0;
    for (int i = first; i < chunk.size(); i += 256) sum += chunk[i];
    return sum;
  });
  out[g.x] = sum_by_halves(g, partial_sums)[0];
}

sheen::array<int> reduce(const sheen::array<int>& values, const target& on) {
  sheen::array<int> sums = values;
  do {
    const int chunks = std::max(pieces(sums.extent(0), chunk_length), 1);
    sums = (std::move(sums) | sheen::step<sum_chunks>().over(chunks).groups(chunks)).run(on.device);
  } while (sums.size() > 1);
  return sums;
}

int host::reduce(std::span<const int> values) { return std::ranges::fold_left(values, 0, std::plus<>()); }

}  // namespace examples::kernels
