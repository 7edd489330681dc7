// Reversal from the combinators: the runs in reverse order, and each of them reversed.
#pragma once

#include <array>
#include <sheen/compose.hpp>
#include <sheen/sheen.hpp>
#include <span>
#include <vector>

#include "runs.hpp"

namespace examples::kernels {

/// A destination for `force_into`, whose elements are consecutive runs.
template <int Width, int Length> struct runs_of {
  std::span<int> elements;

  struct place {
    std::span<int> elements;
    int first;
    void operator=(const std::array<int, Length>& run) const { write_run<Width>(as_row(elements), 0, first, run); }
  };
  place operator[](int k) const { return {elements, k * Length}; }
};

template <int Width, int Length>[[ = sheen::kernel, = sheen::no_init ]] void reverse_runs(sheen::group<256> g,
                                                                                          std::span<const int> in,
                                                                                          std::span<int> out) {
  using namespace sheen::compose;
  const int count = static_cast<int>(in.size());
  const auto from_the_end = generate(
      pieces(count, Length), [=](int k) { return read_run<Width, Length>(as_row(in), 0, count - (k + 1) * Length); });
  const auto reversed = map(from_the_end, [](const std::array<int, Length>& run) {
    std::array<int, Length> turned;
    for (int j = 0; j < Length; ++j) turned[j] = run[Length - 1 - j];
    return turned;
  });
  force_into(full_grid(g), push<level::grid>(reversed), runs_of<Width, Length>{out});
}

template <int Width, int Length>
sheen::array<int> reverse_by(const sheen::array<int>& values, const sheen::device& device) {
  return (values | sheen::step<reverse_runs<Width, Length>>().groups(pieces(values.extent(0), 256 * Length)))
      .run(device);
}

sheen::array<int> reverse(const sheen::array<int>& values, const target& on) {
  return on.gpu_shapes ? reverse_by<4, 4>(values, on.device) : reverse_by<2, 16>(values, on.device);
}

std::vector<int> host::reverse(std::span<const int> values) { return {values.rbegin(), values.rend()}; }

}  // namespace examples::kernels
