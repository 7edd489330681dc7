// The algorithms and the operators on arrays, as an editor sees them. docs/algorithms.md says what each takes.
#pragma once

#include <type_traits>

#include <sheen/editor/chains.hpp>

namespace sheen {

namespace algorithms {

/// An axis of an array, where 0 is the slowest.
struct axis {
  int number;
};

}  // namespace algorithms

using namespace algorithms;

namespace editor {

/// The fragment, after the first argument if that is the input. It is where more than `Operands` of them are operands.
template <class Fragment, int Operands, class... Arguments> auto applied() {
  if constexpr ((0 + ... + operand<Arguments>) <= Operands) {
    return std::type_identity<Fragment>();
  } else if constexpr (operand<Arguments...[0]>) {
    return std::type_identity<joined<Arguments...[0], Fragment>>();
  } else {
    return std::type_identity<Fragment>();
  }
}

template <class Fragment, int Operands, class... Arguments> using algorithm =
    decltype(applied<Fragment, Operands, Arguments...>())::type;

using alike = chain<same, same_rank>;
using flat = chain<same, 1>;
using lower = chain<same, one_axis_fewer>;
using condition = chain<bool, 0>;
using count = chain<int, 0>;
using counts = chain<int, 1>;
using scalar = chain<same, 0>;
using two_parts = chain<apart, 1>;
template <class... Arguments> using position =
    chain<int, (std::is_same_v<Arguments, axis> || ...) ? one_axis_fewer : 0>;
template <class... Arguments> using reshaped =
    chain<same, (0 + ... + (operand<Arguments> ? 0 : detail::rank_of<Arguments>))>;
template <class... Arguments> using total = std::conditional_t<(std::is_same_v<Arguments, axis> || ...), lower, scalar>;

template <class A, class B> using element_wise = joined<std::conditional_t<operand<A>, A, B>, alike>;
template <class A, class B> using comparison = joined<element_wise<A, B>, chain<bool, same_rank>>;

}  // namespace editor

namespace algorithms {

/// `function(x, arguments...)` for each element.
template <auto Function, class... Arguments>
editor::algorithm<decltype(editor::step_for(Function)), 0, Arguments...> map(Arguments... arguments);
template <class Function, class... Arguments>
  requires(!editor::operand<Function>)
auto map(Function function, Arguments... arguments) -> decltype(editor::step_for(function));
template <editor::operand Input, class Function, class... Arguments>
auto map(Input input, Function function, Arguments... arguments) -> decltype(input | editor::step_for(function));

#define SHEEN_ALGORITHM(name, fragment, operands) \
  template <auto... Function, class... Arguments> \
  editor::algorithm<editor::fragment, operands, Arguments...> name(Arguments... arguments)

SHEEN_ALGORITHM(reduce, total<Arguments...>, 0);
SHEEN_ALGORITHM(sum, total<Arguments...>, 0);
SHEEN_ALGORITHM(min, total<Arguments...>, 0);
SHEEN_ALGORITHM(max, total<Arguments...>, 0);
SHEEN_ALGORITHM(dot, scalar, 1);
SHEEN_ALGORITHM(all_of, condition, 0);
SHEEN_ALGORITHM(any_of, condition, 0);
SHEEN_ALGORITHM(is_sorted, condition, 0);
SHEEN_ALGORITHM(count_if, count, 0);
SHEEN_ALGORITHM(inclusive_scan, alike, 0);
SHEEN_ALGORITHM(exclusive_scan, alike, 0);
SHEEN_ALGORITHM(filter, flat, 0);
SHEEN_ALGORITHM(sort, flat, 0);
SHEEN_ALGORITHM(sort_by, flat, 0);
SHEEN_ALGORITHM(sort_by_key, flat, 0);
SHEEN_ALGORITHM(histogram, counts, 0);
SHEEN_ALGORITHM(argmin, position<Arguments...>, 0);
SHEEN_ALGORITHM(argmax, position<Arguments...>, 0);
SHEEN_ALGORITHM(top_k, flat, 0);
SHEEN_ALGORITHM(unique, flat, 0);
SHEEN_ALGORITHM(partition, two_parts, 0);
SHEEN_ALGORITHM(lower_bound, counts, 1);
SHEEN_ALGORITHM(upper_bound, counts, 1);
SHEEN_ALGORITHM(reduce_by_key, flat, 0);
SHEEN_ALGORITHM(inclusive_scan_by_key, flat, 0);
SHEEN_ALGORITHM(exclusive_scan_by_key, flat, 0);
SHEEN_ALGORITHM(reshape, reshaped<Arguments...>, 0);
SHEEN_ALGORITHM(gather, flat, 1);
SHEEN_ALGORITHM(scatter, flat, 1);
SHEEN_ALGORITHM(concatenate, alike, 1);
SHEEN_ALGORITHM(slice, alike, 0);
SHEEN_ALGORITHM(at, lower, 0);
SHEEN_ALGORITHM(row, lower, 0);
SHEEN_ALGORITHM(column, lower, 0);
SHEEN_ALGORITHM(transpose, alike, 0);
SHEEN_ALGORITHM(matmul, alike, 1);
SHEEN_ALGORITHM(matvec, flat, 1);

#undef SHEEN_ALGORITHM

template <std::size_t Which, class... Input>
editor::algorithm<chain<editor::part<Which>, editor::same_rank>, 0, Input...> elements(Input... input);

/// `condition ? a : b` for each element.
template <editor::operand Condition, class A, class B>
editor::element_wise<std::conditional_t<editor::operand<A> || !editor::operand<B>,
                                        std::conditional_t<editor::operand<A>, A, Condition>, B>,
                     B>
where(Condition condition, A a, B b);

}  // namespace algorithms

namespace arithmetic {

#define SHEEN_OPERATOR(symbol, result)                 \
  template <class A, class B>                          \
    requires(editor::operand<A> || editor::operand<B>) \
  editor::result<A, B> operator symbol(const A& a, const B& b)

SHEEN_OPERATOR(+, element_wise);
SHEEN_OPERATOR(-, element_wise);
SHEEN_OPERATOR(*, element_wise);
SHEEN_OPERATOR(/, element_wise);
SHEEN_OPERATOR(%, element_wise);
SHEEN_OPERATOR(==, comparison);
SHEEN_OPERATOR(!=, comparison);
SHEEN_OPERATOR(<, comparison);
SHEEN_OPERATOR(<=, comparison);
SHEEN_OPERATOR(>, comparison);
SHEEN_OPERATOR(>=, comparison);

#undef SHEEN_OPERATOR

template <editor::operand A, editor::operand B> editor::comparison<A, B> operator&&(const A& a, const B& b);
template <editor::operand A, editor::operand B> editor::comparison<A, B> operator||(const A& a, const B& b);
template <editor::operand A> editor::element_wise<A, A> operator-(const A& a);
template <editor::operand A> editor::comparison<A, A> operator!(const A& a);

template <class T, int Rank, class B> array<T, Rank>& operator+=(array<T, Rank>& a, const B& b);
template <class T, int Rank, class B> array<T, Rank>& operator-=(array<T, Rank>& a, const B& b);
template <class T, int Rank, class B> array<T, Rank>& operator*=(array<T, Rank>& a, const B& b);
template <class T, int Rank, class B> array<T, Rank>& operator/=(array<T, Rank>& a, const B& b);
template <class T, int Rank, class B> array<T, Rank>& operator%=(array<T, Rank>& a, const B& b);

}  // namespace arithmetic

#define SHEEN_FUNCTION(name)                                                                                        \
  namespace arithmetic {                                                                                            \
  template <class A, class... B>                                                                                    \
    requires(editor::operand<A> || (editor::operand<B> || ...))                                                     \
  editor::element_wise<A, std::tuple_element_t<sizeof...(B), std::tuple<A, B...>>> name(const A& a, const B&... b); \
  }                                                                                                                 \
  namespace algorithms {                                                                                            \
  using arithmetic::name;                                                                                           \
  }
#define SHEEN_FUNCTION_OF_ONE SHEEN_FUNCTION
#define SHEEN_FUNCTION_OF_TWO SHEEN_FUNCTION
#include <sheen/detail/array_functions.inc>
#undef SHEEN_FUNCTION

}  // namespace sheen
