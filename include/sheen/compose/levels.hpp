// The levels of a device, the workers at each, and how they share out indices and pieces.
#pragma once

#include <cstdint>

#include <sheen/group.hpp>

namespace sheen::compose {

enum class level : std::uint8_t { thread, subgroup, group, grid };

/// In place of the most elements that an array can have, when its type does not say.
inline constexpr int unbounded = -1;

/// The worker at the thread level. Those of the next two are a `sheen::subgroup` and a `sheen::group`.
struct this_thread {};

template <class Group, bool IsFull> struct grid_of {
  Group own;
};

/// All the groups of the launch. If there is more work than groups, each takes several turns.
template <class Group> grid_of<Group, false> grid(const Group& own) { return {own}; }

/// The same without a loop, for a launch that has a group for each piece, or a thread for each element.
template <class Group> grid_of<Group, true> full_grid(const Group& own) { return {own}; }

template <class Workers> inline constexpr level level_of = level::thread;
template <> inline constexpr level level_of<subgroup> = level::subgroup;
template <int... Extents> inline constexpr level level_of<group<Extents...>> = level::group;
template <class Group, bool IsFull> inline constexpr level level_of<grid_of<Group, IsFull>> = level::grid;

namespace sharing {

constexpr int parts(int length, int each) {
  return length == unbounded ? unbounded : (length / each) + (length % each != 0 ? 1 : 0);
}

/// Calls `body(round, i)` for `first`, `first + step` and so on, below `length`. A known number of rounds can unroll.
template <int Rounds, class Body> void strided(int first, int step, int length, const Body& body) {
  if constexpr (Rounds == unbounded) {
    for (int round = 0; (round * step) + first < length; ++round) body(round, (round * step) + first);
  } else {
    for (int round = 0; round < Rounds; ++round) {
      if ((round * step) + first < length) body(round, (round * step) + first);
    }
  }
}

/// Calls `body(t, round, i)` for each `i` below `length`. Neighbouring threads get neighbouring indices.
template <int Bound, class Body, int... Extents>
void in_rounds(const group<Extents...>& g, int length, const Body& body) {
  constexpr int size = group<Extents...>::size;
  for (auto t : g.threads())
    strided<parts(Bound, size)>(t.index, size, length, [&](int round, int i) { body(t, round, i); });
}

template <int Bound, class Body> void in_rounds(const subgroup& s, int length, const Body& body) {
  for (auto t : s.threads())
    strided<Bound == 1 ? 1 : unbounded>(t.lane, s.size, length, [&](int round, int i) { body(t, round, i); });
}

/// Calls `body(k)` in one group for each `k` below `count`.
template <class Group, bool IsFull, class Body>
void by_groups(const grid_of<Group, IsFull>& all, int count, const Body& body) {
  if constexpr (IsFull) {
    contract_assert(count <= all.own.total);
    if (all.own.index < count) body(all.own.index);
  } else {
    for (unsigned k = all.own.index; k < static_cast<unsigned>(count); k += all.own.total) body(static_cast<int>(k));
  }
}

/// Calls `body(i)` in one thread for each `i` below `length`, which is at most `Bound`.
template <int Bound, class Workers, class Body> void by_threads(const Workers& at, int length, const Body& body) {
  if constexpr (level_of<Workers> == level::thread) {
    strided<Bound <= 32 ? Bound : unbounded>(0, 1, length, [&](int /*round*/, int i) { body(i); });
  } else if constexpr (level_of<Workers> == level::grid) {
    constexpr int size = decltype(at.own)::size;
    by_groups(at, parts(length, size), [&](int k) {
      for (auto t : at.own.threads()) {
        if ((k * size) + t.index < length) body((k * size) + t.index);
      }
    });
  } else {
    in_rounds<Bound>(at, length, [&](const auto& /*t*/, int /*round*/, int i) { body(i); });
  }
}

/// Calls `body(k, inner)` for each `k` below `count`, where `inner` is one of the workers at the level `Inner`.
template <level Inner, int Bound, class Workers, class Body>
void by_workers(const Workers& at, int count, const Body& body) {
  if constexpr (Inner == level::thread) {
    by_threads<Bound>(at, count, [&](int k) { body(k, this_thread{}); });
  } else if constexpr (Inner == level::subgroup) {
    for (auto s : at.subgroups()) {
      for (int k = s.index; k < count; k += s.count) body(k, s);
    }
  } else {
    by_groups(at, count, [&](int k) { body(k, at.own); });
  }
}

}  // namespace sharing
}  // namespace sheen::compose
