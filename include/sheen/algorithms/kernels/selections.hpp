// Stages and operators that find the least or the greatest elements.
#pragma once

#include <span>
#include <type_traits>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/algorithms/kernels/orders.hpp>
#include <sheen/algorithms/kernels/trees.hpp>
#include <sheen/index.hpp>

namespace sheen::algorithm_kernels {

template <class Key> struct located {
  Key key;
  int position;
};

template <class KeyOf> struct key_along {
  int axis;
  [[no_unique_address]] KeyOf key_of;
};

template <class KeyOf, class Key, class T, int Rank> struct locate {
  key_along<KeyOf> how;

  located<Key> operator()(index<Rank> at, const T& x) const { return {how.key_of(x), at[how.axis]}; }
};

/// The same by positions in row-major order.
template <class KeyOf, class Key, class T> struct locate_in_all {
  key_along<KeyOf> how;

  [[= trusted]] located<Key> operator()(index<1> at, std::span<const T> in) const {
    return {how.key_of(in[at.x]), at.x};
  }
};

/// As `extreme`, for keys with their positions.
template <class Less, bool IsGreatest> struct extreme_position {
  extreme<Less, IsGreatest> order;

  template <class Key> located<Key> operator()(const located<Key>& a, const located<Key>& b) const {
    bool replaces = order.beats(b.key, a.key);
    if constexpr (std::is_floating_point_v<Key>)
      replaces = replaces ||
                 (a.key != a.key && b.key == b.key && !order.beats(a.key, b.key));  // NOLINT(misc-redundant-expression)
    return {replaces ? b.key : a.key, replaces ? b.position : a.position};
  }
};

struct position_of {
  template <class Key> int operator()(const located<Key>& found) const { return found.position; }
};

template <class Order> struct first_in {
  [[no_unique_address]] Order before;

  template <class T> T operator()(const T& a, const T& b) const { return before(b, a) ? b : a; }
};

template <class T, class Order> inline constexpr bool is_exact<T, first_in<Order>> = true;

/// Whether an element can be among the first `count`, given some others in order. Any can if there are none.
template <class Order> struct may_be_among {
  [[no_unique_address]] Order before;
  int count;

  template <class T>[[= trusted]] bool operator()(const T& x, std::span<const T> others) const {
    return others.empty() || !before(others[count - 1], x);
  }
};

}  // namespace sheen::algorithm_kernels
