// Function, class, variable and alias templates, with constraints and packs.
#pragma once

#include <array>
#include <concepts>
#include <utility>

#include "language/probe.hpp"

namespace language_test::templates {

template <class T> T twice(T value) { return value + value; }
template <> inline bool twice(bool value) { return !value; }
template <class To, class From> To convert(From value) { return static_cast<To>(value); }
template <class T, int N> int length(const T (&)[N]) { return N; }
template <class T, std::size_t N> T last(const std::array<T, N>& of) { return of[N - 1]; }
template <class A, class B> auto product(A a, B b) -> decltype(a * b) { return a * b; }
template <class T = short, int Shift = sizeof(T)> T shifted(int value) { return value << Shift; }
template <class T> T blend(T a, std::type_identity_t<T> b) { return a + b; }
template <class T> int forwarded(T&&) {
  return std::is_lvalue_reference_v<T> + 2 * std::is_const_v<std::remove_reference_t<T>>;
}
template <auto Value> auto constant() { return Value; }
struct shape {
  int count;
  float gain;
};
template <shape Shape> float shaped(int value) { return value * Shape.count * Shape.gain; }
template <int N> int power(int base) {
  if constexpr (N == 0) {
    return 1;
  } else {
    return base * power<N - 1>(base);
  }
}
inline auto halved(auto value) { return value * 0.5f; }
template <class T> decltype(auto) front(T& of) { return of[0]; }

template <class T> constexpr T third = T(1) / 3;
template <> inline constexpr int third<int> = 33;
template <class T> constexpr int depth = 0;
template <class T> constexpr int depth<T*> = 1 + depth<T>;

[[= sheen::stage]] inline probe functions(probe p) {
  int cells[3] = {p.a};
  const int fixed = 1;
  SAME(twice(p.x));
  SAME(twice(std::uint8_t(p.u)));
  SAME(twice(p.a > 0));
  SAME(twice<int>(p.x));
  SAME(convert<std::int8_t>(p.u));
  SAME(length(cells) + length("four"));
  SAME(last(std::array{p.x, p.y}));
  SAME(product(p.u, 2l));
  SAME(shifted(p.a)), SAME(shifted<long>(p.a)), SAME(shifted<int, (3 > 2)>(p.a));
  SAME(blend(p.a, p.x));
  SAME(forwarded(p.a) * 100 + forwarded(fixed) * 10 + forwarded(1));
  SAME(constant<'c'>()), SAME(constant<3u>()), SAME(constant<0.5f>());
  SAME(shaped<shape{2, 1.5f}>(p.a));
  SAME(power<3>(p.a));
  SAME(halved(p.a)), SAME(halved(1.0));
  front(cells) += 2;
  SAME(cells[0]);
  SAME(third<float>), SAME(third<int> + depth<int**>);
  return p;
}

template <class T, int N = 2> struct pack_of {
  using value_type = T;
  static constexpr int size = N;
  T items[N];

  T sum() const;
  template <class U> pack_of<U, N> as() const {
    pack_of<U, N> result;
    for (int i = 0; i < N; ++i) result.items[i] = U(items[i]);
    return result;
  }
  T third_item() const
    requires(N > 2)
  {
    return items[2];
  }
  T third_item() const { return T(-1); }
  void never_instantiated() { T::missing(); }
};
template <class T, int N> T pack_of<T, N>::sum() const {
  T total{};
  for (T item : items) total += item;
  return total;
}
template <class T, class... More> pack_of(T, More...) -> pack_of<T, 1 + sizeof...(More)>;
template <class T> using three = pack_of<T, 3>;

template <class T> struct traits {
  static int code(int value) { return value; }
};
template <class T> struct traits<T*> {
  static int code(int value) { return value + 1000; }
};
template <class T, int N> struct traits<pack_of<T, N>> {
  static int code(int value) { return traits<T>::code(value) * N; }
};
template <> struct traits<float> {
  static int code(int value) { return -value; }
};
template <> inline int traits<char>::code(int) { return 'c'; }

template <class T> struct cell {
  T held;
  cell(T value) : held(value) {}
};

template <template <class> class Box, class T> T unbox(const Box<T>& box) { return box.held; }
template <class Pack> typename Pack::value_type truncated_sum(const Pack& of) { return of.template as<int>().sum(); }

[[= sheen::stage]] inline probe class_templates(probe p) {
  const pack_of<float> two{p.x, p.y};
  const three<std::uint8_t> bytes = {{200, 100, std::uint8_t(p.a)}};
  SAME(two.sum()), SAME(bytes.sum());
  SAME(bytes.as<int>().sum());
  SAME(two.third_item()), SAME(bytes.third_item());
  SAME(truncated_sum(two));
  SAME(pack_of{p.a, p.b, 3, 4}.sum() + decltype(bytes)::size);
  SAME(traits<int>::code(p.a)), SAME(traits<int*>::code(p.a)), SAME(traits<char>::code(p.a));
  SAME(traits<three<float>>::code(p.a));
  cell deduced(p.x);
  cell copy = deduced;
  SAME(unbox(copy));
  SAME(cell<cell<int>>(p.a).held.held >> 1);
  return p;
}

template <class T>
concept summable = requires(const T& value) {
  typename T::value_type;
  { value.sum() } -> std::convertible_to<int>;
};
template <class T>
concept small_integer = std::integral<T> && sizeof(T) < 4;

template <class T> int kind(T) { return 0; }
template <std::integral T> int kind(T) { return 1; }
template <small_integer T> int kind(T) { return 2; }
inline int kind(summable auto) { return 3; }

template <class T> std::enable_if_t<std::is_signed_v<T>, int> sign_bits(T) { return 1; }
template <class T, std::enable_if_t<!std::is_signed_v<T>, int> = 0> int sign_bits(T) { return 0; }
template <class T> auto total(const T& of, int) -> decltype(of.sum()) { return of.sum(); }
template <class T> T total(const T& of, long) { return of; }
template <class T> auto size_or_half(T value) {
  if constexpr (requires { T::size; }) {
    return T::size;
  } else {
    return value * 0.5;
  }
}

template <class... T> auto from_left(T... values) { return (... - values); }
template <class... T> auto from_right(T... values) { return (values - ... - 100); }
template <class... T> bool all_positive(T... values) { return ((values > 0) && ...); }
template <class... T> void number(int next, T&... places) { ((places = next++), ...); }
template <class... T> auto second(T... values) { return values...[1]; }
inline int digits() { return 0; }
template <class... T> int digits(int first, T... rest) { return first + 10 * digits(rest...); }
template <std::size_t... I> int weighted(const int* values, std::index_sequence<I...>) {
  const int terms[] = {values[I] * int(I + sizeof...(I))...};
  return from_left(twice(terms[I])...);
}

[[= sheen::stage]] inline probe constraints_and_packs(probe p) {
  const pack_of<int> two{p.a, p.b};
  SAME(kind(p.x) * 1000 + kind(p.a) * 100 + kind('c') * 10 + kind(two));
  SAME(sign_bits(p.a) * 10 + sign_bits(p.u));
  SAME(total(two, 0)), SAME(total(p.x, 0));
  SAME(size_or_half(two)), SAME(size_or_half(p.a));
  SAME(summable<int> + 2 * summable<three<int>>);
  std::integral auto constrained = p.u;
  SAME(constrained);
  SAME(from_left(p.a, p.b, p.x));
  SAME(from_right(p.a, p.b, 3)), SAME(from_right());
  SAME(all_positive(p.a, p.x)), SAME(all_positive());
  int cells[3];
  number(p.a, cells[2], cells[0], cells[1]);
  SAME(weighted(cells, std::make_index_sequence<3>{}));
  SAME(second(p.a, p.x, p.u));
  SAME(digits(p.n, 2, p.x));
  return p;
}

}  // namespace language_test::templates
