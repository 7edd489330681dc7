// Push arrays: a length, and a loop in which the workers of one level hand over each element with its position.
#pragma once

#include <type_traits>

#include <sheen/compose/levels.hpp>
#include <sheen/compose/pull.hpp>

namespace sheen::compose {

/// `write(workers, emit)` calls `emit(position, element)` once for each element, in any order.
template <level Level, class T, int Bound, class Writer> struct push_array {
  using value_type = T;
  static constexpr level at_level = Level;
  static constexpr int bound = Bound;

  int length;
  Writer write;

  [[nodiscard]] int size() const { return length; }
  void operator[](int) const = delete ("sheen: a push array has no subscript; force it first");
};

template <class T> inline constexpr bool is_push_array = false;
template <level Level, class T, int Bound, class Writer>
inline constexpr bool is_push_array<push_array<Level, T, Bound, Writer>> = true;

/// A push array with a loop of your own.
template <level Level, class T, int Bound = unbounded, class Writer>
push_array<Level, T, Bound, Writer> from_writer(int length, const Writer& write) {
  return {length, write};
}

/// Has the threads of a level compute the elements.
template <level Level, class Element, int Bound> auto push(const pull_array<Element, Bound>& from) {
  return from_writer<Level, decltype(from[0]), Bound>(from.length, [from](const auto& at, const auto& emit) {
    sharing::by_threads<Bound>(at, from.length, [&](int i) { emit(i, from[i]); });
  });
}

/// The same at the level of some workers, for a fragment that is generic in the level.
template <class Workers, class Element, int Bound>
auto push(const Workers& /*at*/, const pull_array<Element, Bound>& from) {
  return push<level_of<Workers>>(from);
}

/// The push array of `length` elements that `fragment` gives for the subgroup that writes it, which it may `force`
/// with.
template <class Fragment> auto on_subgroup(int length, const Fragment& fragment) {
  using made = std::invoke_result_t<const Fragment&, const subgroup&>;
  static_assert(made::at_level == level::subgroup,
                "sheen: the fragment of on_subgroup must give a push array at the subgroup level");
  return from_writer<level::subgroup, typename made::value_type, made::bound>(
      length, [fragment](const subgroup& s, const auto& emit) { fragment(s).write(s, emit); });
}

template <level Level, class T, int Bound, class Writer, class Function>
auto map(const push_array<Level, T, Bound, Writer>& from, const Function& function) {
  using result = std::remove_cvref_t<std::invoke_result_t<const Function&, const T&>>;
  return from_writer<Level, result, Bound>(from.length, [from, function](const auto& at, const auto& emit) {
    from.write(at, [&](int i, const T& element) { emit(i, function(element)); });
  });
}

/// An array of `length` elements, in which element `i` has moved to `position(i)`. One that lands outside is dropped.
template <level Level, class T, int Bound, class Writer, class Position>
auto permute(const push_array<Level, T, Bound, Writer>& from, int length, const Position& position) {
  return from_writer<Level, T>(length, [from, length, position](const auto& at, const auto& emit) {
    from.write(at, [&](int i, const T& element) {
      const int target = position(i);
      if (static_cast<unsigned>(target) < static_cast<unsigned>(length)) emit(target, element);
    });
  });
}

/// The first `length` elements.
template <level Level, class T, int Bound, class Writer>
auto take(const push_array<Level, T, Bound, Writer>& from, int length) {
  return from_writer<Level, T, Bound>(length, permute(from, length, [](int i) { return i; }).write);
}

namespace sharing {

/// The level that an array of push arrays is joined at, unless one is named.
template <class Piece> constexpr level level_above() {
  static_assert(is_push_array<Piece>, "sheen: the pieces must be push arrays; map push<level> over them first");
  static_assert(Piece::at_level != level::grid, "sheen: there is no level above the grid to join these pieces at");
  return static_cast<level>(static_cast<int>(Piece::at_level) + 1);
}

/// Element `i` of piece `k` goes to `position(k, i)`.
template <level Level, bool IsDense, class Pieces, class Position>
auto join(const Pieces& pieces, int length, const Position& position) {
  using piece = decltype(pieces[0]);
  static_assert(Level == level_above<piece>() || (piece::at_level == level::thread && Level > level::thread),
                "sheen: pieces are joined one level up, or at any higher level if they are at the thread level");
  constexpr bool is_bounded = IsDense && Pieces::bound != unbounded && piece::bound != unbounded;
  return from_writer<Level, typename piece::value_type, is_bounded ? Pieces::bound * piece::bound : unbounded>(
      length, [pieces, position](const auto& at, const auto& emit) {
        by_workers<piece::at_level, Pieces::bound>(at, pieces.length, [&](int k, const auto& inner) {
          pieces[k].write(inner, [&](int i, const auto& element) { emit(position(k, i), element); });
        });
      });
}

}  // namespace sharing

// Each of these joins a pull array of push arrays into one push array, a level up. The workers of the pieces' level
// share them out. Pieces at the thread level can also be joined at any level that is named.

/// One piece after another, each `length` apart. A last one that is shorter leaves a gap, which `take` cuts off.
template <level Level, class Element, int Bound> auto concat(int length, const pull_array<Element, Bound>& pieces) {
  return sharing::join<Level, true>(pieces, length * pieces.length,
                                    [length](int k, int i) { return (k * length) + i; });
}
template <class Element, int Bound> auto concat(int length, const pull_array<Element, Bound>& pieces) {
  return concat<sharing::level_above<decltype(pieces[0])>()>(length, pieces);
}

/// The first element of each piece, then the second of each, and so on. Each has `length` elements.
template <level Level, class Element, int Bound> auto interleave(int length, const pull_array<Element, Bound>& pieces) {
  return sharing::join<Level, true>(pieces, length * pieces.length,
                                    [count = pieces.length](int k, int i) { return (i * count) + k; });
}
template <class Element, int Bound> auto interleave(int length, const pull_array<Element, Bound>& pieces) {
  return interleave<sharing::level_above<decltype(pieces[0])>()>(length, pieces);
}

/// An array of `length` elements, of which each piece has been permuted to fill its own part.
template <level Level, class Element, int Bound> auto merge(int length, const pull_array<Element, Bound>& pieces) {
  return sharing::join<Level, false>(pieces, length, [](int /*k*/, int i) { return i; });
}
template <class Element, int Bound> auto merge(int length, const pull_array<Element, Bound>& pieces) {
  return merge<sharing::level_above<decltype(pieces[0])>()>(length, pieces);
}

}  // namespace sheen::compose
