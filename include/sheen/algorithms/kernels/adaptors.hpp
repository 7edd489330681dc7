// The stages and operators that the algorithms make of a user's functions.
#pragma once

#include <cstddef>
#include <mdspan>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sheen/algorithms/kernels/prefixes.hpp>
#include <sheen/index.hpp>

namespace sheen::algorithm_kernels {

/// `Owner` is as `owner_of` gives it.
template <auto Function, class Owner> struct function_constant {
  template <class... Arguments> auto operator()(const Arguments&... arguments) const { return Function(arguments...); }
};

/// A member, or what a member function gives.
template <auto Member, class Class> struct member_constant {
  auto operator()(const Class& object) const {
    if constexpr (std::is_member_function_pointer_v<decltype(Member)>)
      return (object.*Member)();
    else
      return object.*Member;
  }
};

/// One of the members that have a type. A device keeps an element in registers, where it has no offsets.
template <class Class, class Member, Member Class::* First, Member Class::*... Others> struct member {
  int which;

  Member operator()(const Class& object) const { return pick<0, First, Others...>(object); }

  template <int Number, Member Class::* Next, Member Class::*... Rest> Member pick(const Class& object) const {
    if constexpr (sizeof...(Rest) > 0) {
      if (which != Number) return pick<Number + 1, Rest...>(object);
    }
    return object.*Next;
  }
};

/// A function whose last parameter, of type `Passed`, is bound.
template <class Function, class Passed, class Held> struct with_last {
  [[no_unique_address]] Function function;
  Held argument;

  template <class... Others> auto operator()(const Others&... others) const {
    if constexpr (std::is_same_v<Passed, Held>)
      return function(others..., argument);
    else if constexpr (std::is_same_v<Passed, typename Held::value_type>)
      return function(others..., argument.value());
    else if constexpr (std::is_same_v<Passed, std::span<const typename Held::value_type>>)
      return function(others..., argument.host());
    else
      return function(others..., Passed(argument.view()));
  }
};

/// A function that has a parameter for each of the `Parts` of a tuple, after any index.
template <class Function, class Tuple, std::size_t... Parts> struct with_parts {
  [[no_unique_address]] Function function;

  template <class... Bound> auto operator()(const Tuple& whole, const Bound&... bound) const {
    return function(std::get<Parts>(whole)..., bound...);
  }
  template <int Rank, class... Bound> auto operator()(index<Rank> at, const Tuple& whole, const Bound&... bound) const {
    return function(at, std::get<Parts>(whole)..., bound...);
  }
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

/// What a function says of an element, beside the element. That is `Count` parameters from `First` on.
template <class Result, class Outcome, class Kept, int First, int Count, class Function, class... Parameters>
struct annotate {
  [[no_unique_address]] Function function;

  template <std::size_t... Which>
  static Kept inputs(std::index_sequence<Which...> /*which*/, const Parameters&... parameters) {
    return Kept(parameters...[First + Which]...);
  }

  Result operator()(const Parameters&... parameters) const {
    return {inputs(std::make_index_sequence<Count>(), parameters...), static_cast<Outcome>(function(parameters...))};
  }
};

template <class T, class Key> struct keyed {
  T value;
  Key key;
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

/// Drops the number that fills up an accumulator's element.
template <class Target> struct unpad {
  Target::value_type operator()(const Target::padded& element) const { return element.value; }
};

template <class To, class From> struct convert {
  To operator()(const From& element) const { return static_cast<To>(element); }
};

template <class Position, int Rank> struct position {
  Position operator()(index<Rank> at) const { return at; }
};

/// An array as one with more axes, or with longer ones where it has a single element.
template <class T, int From, int To> struct broadcast {
  [[= trusted]] T operator()(index<To> at, std::mdspan<const T, std::dims<From, int>> in) const {
    int row = 0;
    for (int axis = 0; axis < From - 1; ++axis)
      row = (row * in.extent(axis)) + (in.extent(axis) == 1 ? 0 : at[To - From + axis]);
    // Each of the two is a plain load for a vector of elements.
    if (in.extent(From - 1) == 1) return in.data_handle()[row];
    return in.data_handle()[(row * in.extent(From - 1)) + at.x];
  }
};

// Operators.

template <class Operator> struct swapped {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return Operator()(b, a); }
};

struct key_of_keyed {
  template <class Keyed> auto operator()(const Keyed& both) const { return both.key; }
};

struct value_of_keyed {
  template <class Keyed> auto operator()(const Keyed& both) const { return both.value; }
};

/// A relation between the keys of two elements.
template <class KeyOf, class Relation> struct between_keys {
  [[no_unique_address]] KeyOf key_of;

  template <class T> bool operator()(const T& a, const T& b) const { return Relation()(key_of(a), key_of(b)); }
};

template <class Less> struct reversed {
  [[no_unique_address]] Less less;

  template <class A, class B> auto operator()(const A& a, const B& b) const { return less(b, a); }
};

/// Of what a filter's predicate has flagged.
struct other_flag {
  template <class T> flagged<T> operator()(const flagged<T>& given) const { return {given.value, !given.is_kept}; }
};

template <std::size_t Which> struct part_of {
  template <class Tuple> std::tuple_element_t<Which, Tuple> operator()(const Tuple& whole) const {
    return std::get<Which>(whole);
  }
};

}  // namespace sheen::algorithm_kernels
