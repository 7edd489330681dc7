// Runs a workgroup kernel on a device, and compares that with the same text built from plain loops and arrays.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <mdspan>
#include <sheen/sheen.hpp>
#include <span>
#include <string>
#include <vector>

#include "sampler.hpp"
#include "workgroup_sizes.hpp"

namespace random_programs {
namespace plain {

struct thread {
  int z, y, x, index;
};

template <int... Extents> struct group {
  static constexpr int size = (Extents * ...);
  int index;

  static std::array<int, sizeof...(Extents)> along_first_axis(int groups) {
    std::array counts{(void(Extents), 1)...};
    counts[0] = groups;
    return counts;
  }

  /// Backwards, unlike the CPU back end, so that a race within a loop shows too.
  [[nodiscard]] std::array<thread, size> threads() const {
    constexpr std::array extents{1, Extents...};
    constexpr int columns = extents.back(), rows = extents[extents.size() - 2];
    std::array<thread, size> all{};
    for (int i = 0; i < size; ++i) all[size - 1 - i] = {i / columns / rows, i / columns % rows, i % columns, i};
    return all;
  }
};

template <class T, int Count> using shared = std::array<T, Count>;

template <class T> struct per_thread {
  std::array<T, most_threads> values{};
  T& operator[](const thread& t) { return values[t.index]; }
};

}  // namespace plain

template <class Group, class... Rest> Group group_of(void (*)(Group, Rest...));

/// Gives where a result differs, or nothing.
template <auto Kernel, auto OnHost> std::string compare_workgroup(const sheen::device& device) {
  constexpr int groups = 2, launches = 24;
  const auto [... counts] = decltype(group_of(OnHost))::along_first_axis(groups);
  sampler values;
  std::vector<unsigned> input(kernel_cells);
  for (unsigned& each : input) each = values.any<unsigned>();
  for (int launch = 0; launch < launches; ++launch) {
    const auto [... arguments] =
        std::tuple{values.any<int>(), values.any<unsigned>(), values.any<long>(), values.any<i16>()};
    std::vector<unsigned> expected(groups * results_of_group);
    for (int index = 0; index < groups; ++index) OnHost({index}, input, expected, arguments...);
    const auto kernel = sheen::step<Kernel>(arguments...).over(expected.size()).groups(counts...);
    const auto result = (sheen::array<unsigned>(input) | kernel).run(device);
    if (!std::ranges::equal(result.host(), expected))
      return "for the arguments" + (... + (" " + std::to_string(arguments)));
  }
  return "";
}

}  // namespace random_programs
