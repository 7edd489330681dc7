// Pull arrays: a length, and a function from an index to an element. They hold no elements, and fuse with their
// readers.
#pragma once

#include <cstddef>
#include <span>

#include <sheen/compose/levels.hpp>
#include <sheen/shared.hpp>

namespace sheen::compose {

/// It has at most `Bound` elements. A known bound lets loops unroll, and tells `force` how much memory to take.
template <class Element, int Bound> struct pull_array {
  static constexpr int bound = Bound;

  int length;
  Element element;

  [[nodiscard]] int size() const { return length; }
  auto operator[](int i) const { return element(i); }
};

template <class T> inline constexpr bool is_pull_array = false;
template <class Element, int Bound> inline constexpr bool is_pull_array<pull_array<Element, Bound>> = true;

/// `element(0)` up to `element(length - 1)`.
template <int Bound = unbounded, class Element>
pull_array<Element, Bound> generate(int length, const Element& element) {
  contract_assert(length >= 0 && (Bound == unbounded || length <= Bound));
  return {length, element};
}

template <int Length, class Element> pull_array<Element, Length> generate(const Element& element) {
  return {Length, element};
}

/// The elements of a buffer, or of shared memory.
template <class T, std::size_t Extent> auto view(std::span<T, Extent> elements) {
  return generate(static_cast<int>(elements.size()), [elements](int i) { return elements[i]; });
}

template <class T, int... Extents> auto view(const shared<T, Extents...>& elements) {
  return generate<shared<T, Extents...>::size()>([elements](int i) { return elements.data()[i]; });
}

template <class Element, int Bound, class Function>
auto map(const pull_array<Element, Bound>& from, const Function& function) {
  return generate<Bound>(from.length, [from, function](int i) { return function(from[i]); });
}

/// `function(a[i], b[i])`, as far as the shorter goes.
template <class A, int BoundA, class B, int BoundB, class Function>
auto zip_with(const pull_array<A, BoundA>& a, const pull_array<B, BoundB>& b, const Function& function) {
  constexpr int bound = BoundA == unbounded || (BoundB != unbounded && BoundB < BoundA) ? BoundB : BoundA;
  return generate<bound>(a.length < b.length ? a.length : b.length,
                         [a, b, function](int i) { return function(a[i], b[i]); });
}

/// Up to `length` elements from `first` on, which is at most the array's size.
template <int Most = unbounded, class Element, int Bound>
auto slice(const pull_array<Element, Bound>& from, int first, int length) {
  const int left = from.length - first;
  return generate<Most == unbounded ? Bound : Most>(length < left ? length : left,
                                                    [from, first](int i) { return from[first + i]; });
}

/// An array of consecutive pieces of this length. The last may be shorter.
template <int Length, class Element, int Bound> auto split(const pull_array<Element, Bound>& from) {
  static_assert(Length > 0, "sheen: split needs a positive length");
  return generate<sharing::parts(Bound, Length)>(sharing::parts(from.length, Length),
                                                 [from](int k) { return slice<Length>(from, k * Length, Length); });
}

template <class Element, int Bound> auto split(const pull_array<Element, Bound>& from, int length) {
  return generate<Bound>(sharing::parts(from.length, length),
                         [from, length](int k) { return slice(from, k * length, length); });
}

template <class Half> struct halves {
  Half first, second;
};

/// The first half has the middle element of an odd number.
template <class Element, int Bound> auto halve(const pull_array<Element, Bound>& from) {
  constexpr int bound = sharing::parts(Bound, 2);
  const auto part = [&from](int first, int length) {
    return generate<bound>(length, [from, first](int i) { return from[first + i]; });
  };
  const int shorter = from.length >> 1;
  return halves<decltype(part(0, 0))>{part(0, from.length - shorter), part(from.length - shorter, shorter)};
}

}  // namespace sheen::compose
