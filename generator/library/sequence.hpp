// The mirror of std::integer_sequence.
#pragma once

#include <cstddef>

namespace sheen::generator::library {

template <class T, T... Values> struct integer_sequence {
  using value_type = T;

  static constexpr std::size_t size() { return sizeof...(Values); }
};

template <std::size_t... Values> using index_sequence = integer_sequence<std::size_t, Values...>;

}  // namespace sheen::generator::library
