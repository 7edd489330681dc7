// The range functions of <numeric>.
#pragma once

#include <sheen/generator/library/contiguous.hpp>
#include <sheen/generator/library/forward.hpp>

#include <iterator>

namespace sheen::generator::library {

namespace detail {

template <class In> using element_of = std::iter_value_t<In>;

struct by_adding {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a + b; }
};
struct by_subtracting {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a - b; }
};
struct by_multiplying {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a * b; }
};

}  // namespace detail

template <class Out, class T> void iota(Out first, Out last, T value) {
  for (; first != last; ++first, ++value) *first = value;
}

template <class In, class T, class Add> T accumulate(In first, In last, T sum, Add add) {
  for (; first != last; ++first) sum = add(library::move(sum), *first);
  return sum;
}
template <class In, class T> T accumulate(In first, In last, T sum) {
  return library::accumulate(first, last, sum, detail::by_adding{});
}

template <class A, class B, class T, class Add, class Multiply>
T inner_product(A a, A a_last, B b, T sum, Add add, Multiply multiply) {
  for (; a != a_last; ++a, ++b) sum = add(library::move(sum), multiply(*a, *b));
  return sum;
}
template <class A, class B, class T> T inner_product(A a, A a_last, B b, T sum) {
  return library::inner_product(a, a_last, b, sum, detail::by_adding{}, detail::by_multiplying{});
}

// These three group by fours as libstdc++ does, so that floating-point sums round the same.
template <detail::contiguous A, detail::contiguous B, class T, class Add, class Multiply>
T transform_reduce(A a, A a_last, B b, T sum, Add add, Multiply multiply) {
  for (; int(a_last - a) >= 4; a += 4, b += 4) {
    T front = add(multiply(a[0], b[0]), multiply(a[1], b[1])), back = add(multiply(a[2], b[2]), multiply(a[3], b[3]));
    T four = add(front, back);
    sum = add(sum, four);
  }
  for (; a != a_last; ++a, ++b) sum = add(sum, multiply(*a, *b));
  return sum;
}
template <detail::contiguous A, class T, class Add, class Function>
T transform_reduce(A first, A last, T sum, Add add, Function function) {
  return library::transform_reduce(first, last, first, sum, add,
                                   [&](auto& element, auto&) { return function(element); });
}
template <detail::contiguous A, class T, class Add> T reduce(A first, A last, T sum, Add add) {
  return library::transform_reduce(first, last, first, sum, add, [](auto& element, auto&) -> auto& { return element; });
}
template <detail::contiguous A, detail::contiguous B, class T> T transform_reduce(A a, A a_last, B b, T sum) {
  return library::transform_reduce(a, a_last, b, sum, detail::by_adding{}, detail::by_multiplying{});
}
template <detail::contiguous A, class T> T reduce(A first, A last, T sum) {
  return library::reduce(first, last, sum, detail::by_adding{});
}
template <detail::contiguous A> detail::element_of<A> reduce(A first, A last) {
  return library::reduce(first, last, detail::element_of<A>{});
}

template <detail::contiguous A, class Out, class Add, class T>
Out inclusive_scan(A first, A last, Out out, Add add, T sum) {
  for (; first != last; ++first, ++out) *out = sum = add(sum, *first);
  return out;
}
template <detail::contiguous A, class Out, class Add> Out inclusive_scan(A first, A last, Out out, Add add) {
  if (first == last) return out;
  detail::element_of<A> sum = *first;
  *out = sum;
  return library::inclusive_scan(first + 1, last, ++out, add, sum);
}
template <detail::contiguous A, class Out> Out inclusive_scan(A first, A last, Out out) {
  return library::inclusive_scan(first, last, out, detail::by_adding{});
}
template <detail::contiguous A, class Out, class Add> Out partial_sum(A first, A last, Out out, Add add) {
  return library::inclusive_scan(first, last, out, add);
}
template <detail::contiguous A, class Out> Out partial_sum(A first, A last, Out out) {
  return library::inclusive_scan(first, last, out);
}

template <class In, class Out, class T, class Add> Out exclusive_scan(In first, In last, Out out, T sum, Add add) {
  for (; first != last; ++first, ++out) {
    T before = sum;
    sum = add(sum, *first);
    *out = before;
  }
  return out;
}
template <class In, class Out, class T> Out exclusive_scan(In first, In last, Out out, T sum) {
  return library::exclusive_scan(first, last, out, sum, detail::by_adding{});
}

template <detail::contiguous A, class Out, class Subtract>
Out adjacent_difference(A first, A last, Out out, Subtract subtract) {
  if (first == last) return out;
  detail::element_of<A> previous = *first;
  *out = previous;
  while (++first != last) {
    detail::element_of<A> current = *first;
    *++out = subtract(current, library::move(previous));
    previous = library::move(current);
  }
  return ++out;
}
template <detail::contiguous A, class Out> Out adjacent_difference(A first, A last, Out out) {
  return library::adjacent_difference(first, last, out, detail::by_subtracting{});
}

}  // namespace sheen::generator::library
