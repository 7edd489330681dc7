#pragma once

#include <sheen/detail/host/group_memory.hpp>
#include <sheen/index.hpp>
#include <sheen/subgroup.hpp>
#include <sheen/thread.hpp>

namespace sheen {

/// The first parameter of a kernel: a block of threads with these extents, slowest axis first. `g.x`, `g.y` and `g.z`
/// are its position among the groups of the launch.
template <int... Extents> class group : public sheen::index<sizeof...(Extents)> {
  static_assert(sizeof...(Extents) >= 1 && sizeof...(Extents) <= 3 && ((Extents > 0) && ...),
                "sheen: a group has 1 to 3 positive extents");
  static_assert((1.0 * ... * Extents) <= detail::group_size_limit,
                "sheen: a group has at most 16,384 threads, and most devices allow 1,024");

 public:
  static constexpr int rank = sizeof...(Extents);
  static constexpr int size = (Extents * ...);  ///< Of its threads.

  // The generator fills these in, and relies on their order.
  sheen::index<rank> count;  ///< Of groups, along each axis.
  int index = 0;             ///< In row-major order.
  int total = 1;             ///< Of groups in the launch.

  /// One group of a launch, so that a test can call a kernel.
  group(sheen::index<rank> position, sheen::index<rank> groups) : sheen::index<rank>(position), count(groups) {
    for (int axis = 0; axis < rank; ++axis) {
      index = (index * groups[axis]) + position[axis];
      total *= groups[axis];
    }
  }

  /// The threads along an axis, where 0 is the slowest.
  static constexpr int extent(int axis) {
    constexpr int extents[] = {Extents...};
    return extents[axis];
  }

  /// For a range-for, whose body all the threads run at once. What was stored before it is seen in it, and what it
  /// stores is seen after it.
  [[nodiscard]] primitives::thread_range<Extents...> threads() const { return {}; }

  /// The same, for a body that all the subgroups run at once.
  [[nodiscard]] primitives::subgroup_range<size> subgroups() const { return {}; }
};

}  // namespace sheen
