// Runs a chain over images or volumes in every way that the run time has, and compares that with plain calls of its
// stages.
#pragma once

#include <array>
#include <cstring>
#include <sheen/sheen.hpp>
#include <string>
#include <type_traits>
#include <utility>

#include "../support/neighbourhood.hpp"
#include "../support/scoped_variable.hpp"
#include "sampler.hpp"

namespace random_programs {

struct grid_devices {
  explicit grid_devices(const sheen::device& tested)
      : all{{{"the device", tested}, {"the CPU", sheen::device::open("cpu")}, {"tiles", cramped(tested)}}} {}

  static sheen::device cramped(const sheen::device& tested) {
    const sheen::test::scoped_variable budget("SHEEN_MEMORY_BUDGET", "768K");
    return sheen::device::open(tested.info().id);
  }

  std::array<std::pair<const char*, sheen::device>, 3> all;
};

// Rows that end within a vector, whole vectors, and enough of them for bands, tiles, long stretches and strips.
template <int Rank> inline constexpr std::array<std::array<int, Rank>, 7> grid_extents{
    {{1, 1}, {3, 2}, {5, 37}, {6, 64}, {19001, 21}, {4099, 48}, {3001, 12}}};
template <> inline constexpr std::array<std::array<int, 3>, 7> grid_extents<3>{
    {{1, 1, 1}, {2, 3, 2}, {3, 5, 19}, {4, 3, 32}, {6301, 7, 9}, {419, 9, 48}, {203, 9, 12}}};

inline constexpr int grid_repeats = 3;

template <class T> T any_element(sampler& values) {
  if constexpr (std::is_arithmetic_v<T>) {
    return values.any<T>();
  } else {
    T made{};
    auto& [... fields] = made;
    ((fields = values.any<std::remove_reference_t<decltype(fields)>>()), ...);
    return made;
  }
}

// The sign and the payload of a NaN are not promised.
template <class T> bool is_same_element(const T& left, const T& right) {
  if constexpr (std::is_arithmetic_v<T>) {
    return (left != left && right != right) || std::memcmp(&left, &right, sizeof left) == 0;
  } else {
    const auto& [... lefts] = left;
    const auto& [... rights] = right;
    return (is_same_element(lefts, rights) && ...);
  }
}

template <class Taken> struct element_of : std::type_identity<Taken> {};
template <class T, auto Radius, int Rank, sheen::border Edge> struct element_of<sheen::window<T, Radius, Rank, Edge>>
    : std::type_identity<T> {};

/// A stage takes an index or none, its input, and one argument.
template <class Result, class... Taken> element_of<Taken...[sizeof...(Taken) - 2]>::type input_of(Result (*)(Taken...));

template <class Result, class... Taken, class Element, int Rank>
sheen::array<Result, Rank> on_host(const sheen::array<Element, Rank>& input, const auto& lengths,
                                   Result (*stage)(Taken...), auto argument) {
  using taken = Taken...[sizeof...(Taken) - 2];
  auto output = std::make_from_tuple<sheen::array<Result, Rank>>(lengths);
  const auto from = input.host();
  const auto to = output.edit();
  for (int at = 0; at < int(from.size()); ++at) {
    const auto call = [&](const taken& given) {
      const int x = at % lengths[Rank - 1], rows = at / lengths[Rank - 1];
      if constexpr (sizeof...(Taken) == 2)
        return stage(given, argument);
      else if constexpr (Rank == 2)
        return stage({rows, x}, given, argument);
      else
        return stage({rows / lengths[1], rows % lengths[1], x}, given, argument);
    };
    if constexpr (std::is_same_v<taken, Element>) {
      to[at] = call(from[at]);
    } else {
      const auto around = sheen::test::neighbourhood_of<taken>(from, lengths, at);
      to[at] = call(taken(around));
    }
  }
  return output;
}

template <auto First, auto... Rest> auto all_on_host(const auto& input, const auto& lengths, auto first, auto... rest) {
  if constexpr (sizeof...(Rest) == 0)
    return on_host(input, lengths, First, first);
  else
    return all_on_host<Rest...>(on_host(input, lengths, First, first), lengths, rest...);
}

/// Gives where a result differs, or nothing.
template <int Rank, bool Repeats, auto... Stages>
std::string compare_grid(const grid_devices& devices, auto... arguments) {
  using element = decltype(input_of(Stages...[0]));
  const auto fragment = [&] {
    if constexpr (Repeats)
      return sheen::repeat(grid_repeats, (... | sheen::step<Stages>(arguments)));
    else
      return (... | sheen::step<Stages>(arguments));
  }();
  sampler values;
  for (const auto& lengths : grid_extents<Rank>) {
    auto input = std::make_from_tuple<sheen::array<element, Rank>>(lengths);
    for (element& each : input.edit()) each = any_element<element>(values);
    auto expected = all_on_host<Stages...>(input, lengths, arguments...);
    if constexpr (Repeats) {
      for (int done = 1; done < grid_repeats; ++done)
        expected = all_on_host<Stages...>(expected, lengths, arguments...);
    }
    for (const auto& [name, device] : devices.all) {
      const auto result = (input | fragment).run(device);
      const auto found = result.host(), wanted = expected.host();
      for (std::size_t at = 0; at < wanted.size(); ++at) {
        if (!is_same_element(found[at], wanted[at]))
          return std::string("differs on ") + name + " at element " + std::to_string(at) + " of " +
                 std::to_string(wanted.size());
      }
    }
  }
  return "";
}

}  // namespace random_programs
