// The algorithms that write a range from another, or from a value.
#pragma once

#include <sheen/generator/library/forward.hpp>

namespace sheen::generator::library {

template <class Out, class T> void fill(Out first, Out last, const T& value) {
  for (; first != last; ++first) *first = value;
}
template <class Out, class Count, class T> Out fill_n(Out out, Count count, const T& value) {
  for (int left = int(count); left > 0; --left, ++out) *out = value;
  return out;
}
template <class Out, class Make> void generate(Out first, Out last, Make make) {
  for (; first != last; ++first) *first = make();
}
template <class Out, class Count, class Make> Out generate_n(Out out, Count count, Make make) {
  for (int left = int(count); left > 0; --left, ++out) *out = make();
  return out;
}

template <class In, class Out> Out copy(In first, In last, Out out) {
  for (; first != last; ++first, ++out) *out = *first;
  return out;
}
template <class In, class Count, class Out> Out copy_n(In first, Count count, Out out) {
  for (int left = int(count); left > 0; --left, ++first, ++out) *out = *first;
  return out;
}
template <class In, class Out, class Test> Out copy_if(In first, In last, Out out, Test test) {
  for (; first != last; ++first)
    if (test(*first)) *out++ = *first;
  return out;
}
template <class In, class Out> Out copy_backward(In first, In last, Out out) {
  while (first != last) *--out = *--last;
  return out;
}
template <class In, class Out> Out move_backward(In first, In last, Out out) {
  while (first != last) *--out = library::move(*--last);
  return out;
}
template <class In, class Out> Out reverse_copy(In first, In last, Out out) {
  for (; first != last; ++out) *out = *--last;
  return out;
}

template <class In, class Out, class Function> Out transform(In first, In last, Out out, Function function) {
  for (; first != last; ++first, ++out) *out = function(*first);
  return out;
}
template <class A, class B, class Out, class Function> Out transform(A a, A a_last, B b, Out out, Function function) {
  for (; a != a_last; ++a, ++b, ++out) *out = function(*a, *b);
  return out;
}

template <class In, class T> void replace(In first, In last, const T& old_value, const T& new_value) {
  for (; first != last; ++first)
    if (*first == old_value) *first = new_value;
}
template <class In, class Test, class T> void replace_if(In first, In last, Test test, const T& value) {
  for (; first != last; ++first)
    if (test(*first)) *first = value;
}

}  // namespace sheen::generator::library
