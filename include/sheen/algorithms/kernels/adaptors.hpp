// The stages and operators that the algorithms make of a user's functions.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sheen/algorithms/kernels/prefixes.hpp>

namespace sheen::algorithm_kernels {

/// `Owner` is as `generator::owner_of` gives it.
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

/// The first of two equal elements, as with `std::min` and `std::max`.
template <class Less, bool IsGreatest> struct extreme {
  [[no_unique_address]] Less less;
  template <class T> T operator()(const T& a, const T& b) const {
    return (IsGreatest ? less(a, b) : less(b, a)) ? b : a;
  }
};

template <class Operator> struct swapped {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return Operator()(b, a); }
};

template <std::size_t Which> struct part_of {
  template <class Tuple> auto operator()(const Tuple& whole) const { return std::get<Which>(whole); }
};

template <class KeyOf, class Less> struct by_key {
  [[no_unique_address]] KeyOf key_of;
  [[no_unique_address]] Less less;
  template <class T> bool operator()(const T& a, const T& b) const { return less(key_of(a), key_of(b)); }
};

/// The bin of a number, or -1. The last bin has the upper limit too.
template <class Real> struct binning {
  Real low, high, scale;
  int bins;

  template <class T> int operator()(const T& element) const {
    const auto x = static_cast<Real>(element);
    if (!(x >= low && x <= high)) return -1;
    // The scale is rounded, so the bin is checked by products, which are exact for small whole numbers.
    const Real scaled = (x - low) * static_cast<Real>(bins);
    int bin = static_cast<int>((x - low) * scale);
    if (scaled >= static_cast<Real>(bin + 1) * (high - low))
      ++bin;
    else if (scaled < static_cast<Real>(bin) * (high - low))
      --bin;
    return least(bin, bins - 1);
  }
};

}  // namespace sheen::algorithm_kernels
