// The only combinators that use memory: a thread's own, a subgroup's or a group's shared memory, or the kernel's
// result.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include <sheen/compose/levels.hpp>
#include <sheen/compose/pull.hpp>
#include <sheen/compose/push.hpp>
#include <sheen/shared.hpp>

namespace sheen::compose {

/// Writes a push array to `destination[0]` and on: a span, shared memory or a local array.
template <class Workers, level Level, class T, int Bound, class Writer, class Destination>
void force_into(const Workers& at, const push_array<Level, T, Bound, Writer>& from, Destination&& destination) {
  static_assert(level_of<Workers> == Level,
                "sheen: a push array is written by the workers of its own level; change its level with concat, or push "
                "at theirs");
  if constexpr (level_of<Workers> == Level)
    from.write(at, [&destination](int i, const T& element) { destination[i] = element; });
}

namespace sharing {

template <int Capacity, class Workers, level Level, class T, int Bound, class Writer>
auto stored(const Workers& at, const push_array<Level, T, Bound, Writer>& from) {
  constexpr int capacity = Capacity == unbounded ? Bound : Capacity;
  static_assert(Level != level::grid,
                "sheen: the grid's memory is the kernel's result; use force_into, and read it in the next step");
  static_assert(capacity != unbounded || Level == level::grid,
                "sheen: this array's type does not bound its length; give the most that it can have, as in force<256>");
  contract_assert(from.length <= capacity);
  std::conditional_t<Level == level::thread, std::array<T, (capacity > 0 ? capacity : 1)>,
                     shared<T, (capacity > 0 ? capacity : 1)>>
      memory;
  force_into(at, from, memory);
  return memory;
}

template <class Memory> inline constexpr int capacity_of = Memory::size();
template <class T, std::size_t Size> inline constexpr int capacity_of<std::array<T, Size>> = Size;

/// Reads all the elements before it writes any, so they may be computed from `memory` itself.
template <int Capacity, class Workers, class Array, class Memory>
void overwrite(const Workers& at, const Array& next, Memory& memory) {
  using element = typename Memory::value_type;
  constexpr int bound = Array::bound == unbounded || Array::bound > Capacity ? Capacity : Array::bound;
  if constexpr (level_of<Workers> == level::thread) {
    std::array<element, bound> held{};
    by_threads<bound>(at, next.length, [&](int i) { held[i] = next[i]; });
    by_threads<bound>(at, next.length, [&](int i) { memory[i] = held[i]; });
  } else {
    // A subgroup may be a single thread.
    constexpr int rounds = [] {
      if constexpr (level_of<Workers> == level::group)
        return parts(bound, Workers::size);
      else
        return bound;
    }();
    per_thread<std::array<element, rounds>> held;
    in_rounds<bound>(at, next.length, [&](const auto& t, int round, int i) { held[t][round] = next[i]; });
    in_rounds<bound>(at, next.length, [&](const auto& t, int round, int i) { memory[i] = held[t][round]; });
  }
}

template <int Capacity, bool InPlace, class Workers, class Array, class Condition, class Step>
auto iterated(const Workers& at, const Array& initial, const Condition& goes_on, const Step& step) {
  auto memory = stored<Capacity>(at, initial);
  constexpr int capacity = capacity_of<decltype(memory)>;
  const auto element = [&memory](int i) { return memory[i]; };
  int length = initial.length;
  while (goes_on(generate<capacity>(length, element))) {
    const auto next = step(generate<capacity>(length, element));
    static_assert(is_pull_array<std::remove_cv_t<decltype(next)>>, "sheen: the step of iterate must give a pull array");
    contract_assert(next.length <= capacity);
    if constexpr (InPlace)
      force_into(at, push(at, next), memory);
    else
      overwrite<capacity>(at, next, memory);
    length = next.length;
  }
  return generate<capacity>(length, [memory](int i) { return memory[i]; });
}

}  // namespace sharing

/// Computes a push array into the memory of its level, and gives a pull array that reads from there. That memory has
/// room for `Capacity` elements, or else for the array's bound.
template <int Capacity = unbounded, class Workers, level Level, class T, int Bound, class Writer>
auto force(const Workers& at, const push_array<Level, T, Bound, Writer>& from) {
  const auto memory = sharing::stored<Capacity>(at, from);
  return generate<Capacity == unbounded ? Bound : Capacity>(from.length, [memory](int i) { return memory[i]; });
}

/// Forces `initial`, and then, for as long as `goes_on(array)`, replaces it in the same memory with `step(array)`.
template <int Capacity = unbounded, class Workers, level Level, class T, int Bound, class Writer, class Condition,
          class Step>
auto iterate(const Workers& at, const push_array<Level, T, Bound, Writer>& initial, const Condition& goes_on,
             const Step& step) {
  return sharing::iterated<Capacity, false>(at, initial, goes_on, step);
}

/// The same with half the barriers, if element `i` of a step reads only element `i` and those past its own end.
template <int Capacity = unbounded, class Workers, level Level, class T, int Bound, class Writer, class Condition,
          class Step>
auto iterate_in_place(const Workers& at, const push_array<Level, T, Bound, Writer>& initial, const Condition& goes_on,
                      const Step& step) {
  return sharing::iterated<Capacity, true>(at, initial, goes_on, step);
}

}  // namespace sheen::compose
