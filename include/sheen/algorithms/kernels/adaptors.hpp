// The stages and operators that the algorithms make of a user's functions.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sheen/algorithms/kernels/prefixes.hpp>

namespace sheen::algorithm_kernels {

/// `Owner` is as `owner_of` gives it.
template <auto Function, class Owner> struct function_constant {
  template <class... Arguments> auto operator()(const Arguments&... arguments) const { return Function(arguments...); }
};

// Stages. Their parameters are the elements, and then the bound arguments.

template <class Function, class... Parameters> struct map {
  [[no_unique_address]] Function function;
  auto operator()(const Parameters&... parameters) const { return function(parameters...); }
};

template <class Function, class... Parameters> struct test {
  [[no_unique_address]] Function function;
  bool operator()(const Parameters&... parameters) const { return static_cast<bool>(function(parameters...)); }
};

template <class Function, class T, class... Parameters> struct flag {
  [[no_unique_address]] Function function;
  flagged<T> operator()(const T& x, const Parameters&... parameters) const {
    return {x, static_cast<bool>(function(x, parameters...))};
  }
};

/// The same for several inputs, which are kept as a tuple.
template <class Function, class Tuple, class... Parameters> struct flag_all {
  [[no_unique_address]] Function function;

  template <std::size_t... Which>
  static Tuple inputs(std::index_sequence<Which...> /*which*/, const Parameters&... parameters) {
    return Tuple(parameters...[Which]...);
  }

  flagged<Tuple> operator()(const Parameters&... parameters) const {
    return {inputs(std::make_index_sequence<std::tuple_size_v<Tuple>>(), parameters...),
            static_cast<bool>(function(parameters...))};
  }
};

template <class... Parts> struct pack {
  std::tuple<Parts...> operator()(const Parts&... parts) const { return std::tuple<Parts...>(parts...); }
};

template <std::size_t Which, class Tuple> struct part {
  std::tuple_element_t<Which, Tuple> operator()(const Tuple& whole) const { return std::get<Which>(whole); }
};

template <class T> struct rearrange {
  T operator()(const T& element) const { return element; }
};

// Operators.

template <class Operator> struct swapped {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return Operator()(b, a); }
};

template <std::size_t Which> struct part_of {
  template <class Tuple> std::tuple_element_t<Which, Tuple> operator()(const Tuple& whole) const {
    return std::get<Which>(whole);
  }
};

}  // namespace sheen::algorithm_kernels
