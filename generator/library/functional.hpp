// The mirrors of the function objects of <functional>.
#pragma once

namespace sheen::generator::library {

template <class T = void> struct plus {
  T operator()(const T& a, const T& b) const { return a + b; }
};
template <> struct plus<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a + b; }
};
template <class T = void> struct minus {
  T operator()(const T& a, const T& b) const { return a - b; }
};
template <> struct minus<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a - b; }
};
template <class T = void> struct multiplies {
  T operator()(const T& a, const T& b) const { return a * b; }
};
template <> struct multiplies<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a * b; }
};
template <class T = void> struct divides {
  T operator()(const T& a, const T& b) const { return a / b; }
};
template <> struct divides<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a / b; }
};
template <class T = void> struct modulus {
  T operator()(const T& a, const T& b) const { return a % b; }
};
template <> struct modulus<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a % b; }
};
template <class T = void> struct bit_and {
  T operator()(const T& a, const T& b) const { return a & b; }
};
template <> struct bit_and<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a & b; }
};
template <class T = void> struct bit_or {
  T operator()(const T& a, const T& b) const { return a | b; }
};
template <> struct bit_or<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a | b; }
};
template <class T = void> struct bit_xor {
  T operator()(const T& a, const T& b) const { return a ^ b; }
};
template <> struct bit_xor<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a ^ b; }
};
template <class T = void> struct equal_to {
  bool operator()(const T& a, const T& b) const { return a == b; }
};
template <> struct equal_to<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a == b; }
};
template <class T = void> struct not_equal_to {
  bool operator()(const T& a, const T& b) const { return a != b; }
};
template <> struct not_equal_to<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a != b; }
};
template <class T = void> struct less {
  bool operator()(const T& a, const T& b) const { return a < b; }
};
template <> struct less<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a < b; }
};
template <class T = void> struct greater {
  bool operator()(const T& a, const T& b) const { return a > b; }
};
template <> struct greater<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a > b; }
};
template <class T = void> struct less_equal {
  bool operator()(const T& a, const T& b) const { return a <= b; }
};
template <> struct less_equal<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a <= b; }
};
template <class T = void> struct greater_equal {
  bool operator()(const T& a, const T& b) const { return a >= b; }
};
template <> struct greater_equal<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a >= b; }
};
template <class T = void> struct logical_and {
  bool operator()(const T& a, const T& b) const { return a && b; }
};
template <> struct logical_and<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a && b; }
};
template <class T = void> struct logical_or {
  bool operator()(const T& a, const T& b) const { return a || b; }
};
template <> struct logical_or<void> {
  template <class A, class B> auto operator()(const A& a, const B& b) const { return a || b; }
};
template <class T = void> struct negate {
  T operator()(const T& a) const { return -a; }
};
template <> struct negate<void> {
  template <class A> auto operator()(const A& a) const { return -a; }
};
template <class T = void> struct bit_not {
  T operator()(const T& a) const { return ~a; }
};
template <> struct bit_not<void> {
  template <class A> auto operator()(const A& a) const { return ~a; }
};
template <class T = void> struct logical_not {
  bool operator()(const T& a) const { return !a; }
};
template <> struct logical_not<void> {
  template <class A> auto operator()(const A& a) const { return !a; }
};
struct identity {
  template <class T> T&& operator()(T&& x) const { return static_cast<T&&>(x); }
};

}  // namespace sheen::generator::library
