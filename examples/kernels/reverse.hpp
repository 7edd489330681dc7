// Reversal from the combinators. A pull array says what each element is, `push` shares the elements out among threads,
// and `force_into` stores them. Nothing before that touches memory.
#pragma once

#include <array>
#include <sheen/compose.hpp>
#include <sheen/sheen.hpp>
#include <span>
#include <vector>

#include "runs.hpp"

namespace examples::kernels {

template <class Array> auto backwards(const Array& from) {
  return sheen::compose::generate(from.size(), [=](int i) { return from[from.size() - 1 - i]; });
}

[[ = sheen::kernel, = sheen::no_init ]] inline void reverse_elements(sheen::group<256> g, std::span<const int> in,
                                                                     std::span<int> out) {
  using namespace sheen::compose;
  force_into(full_grid(g), push<level::grid>(backwards(view(in))), out);
}

/// The same in wider loads and stores, for an array of whole runs: the runs backwards, and each of them backwards.
template <int Width, int Length>[[ = sheen::kernel, = sheen::no_init ]] void reverse_runs(sheen::group<256> g,
                                                                                          std::span<const int> in,
                                                                                          std::span<int> out) {
  using namespace sheen::compose;
  const auto runs = generate(static_cast<int>(in.size()) / Length,
                             [=](int k) { return load_run<Width, Length>(in.data() + k * Length); });
  const auto reversed = map(backwards(runs), [](const std::array<int, Length>& run) {
    std::array<int, Length> turned;
    for (int j = 0; j < Length; ++j) turned[j] = run[Length - 1 - j];
    return turned;
  });
  force_into(full_grid(g), push<level::grid>(reversed), runs_from<Width, Length>{out.data()});
}

sheen::array<int> reverse(const sheen::array<int>& values, const target& on) {
  const int count = values.extent(0);
  const auto launch = [&](auto kernel, int run_length) {
    return (values | kernel.groups(pieces(count, 256 * run_length))).run(on.device);
  };
  if (on.gpu_shapes && count % 4 == 0) return launch(sheen::step<reverse_runs<4, 4>>(), 4);
  if (count % 16 == 0) return launch(sheen::step<reverse_runs<2, 16>>(), 16);
  return launch(sheen::step<reverse_elements>(), 1);
}

std::vector<int> host::reverse(std::span<const int> values) { return {values.rbegin(), values.rend()}; }

}  // namespace examples::kernels
