#pragma once

#include <sheen/detail/primitives.hpp>
#include <sheen/index.hpp>

namespace sheen {

namespace primitives {
template <int... Extents> class thread_range;
class lane_range;
}  // namespace primitives

/// What a thread loop goes through. `t.x`, `t.y` and `t.z` are its position in the group, and with one axis it converts
/// to `int`. Only a loop can make one and none can be assigned, so a thread never gets hold of another.
template <int Rank = 1> class thread : public sheen::index<Rank> {
 public:
  const int index;  ///< In row-major order.

 protected:
  template <int... Extents> friend class primitives::thread_range;

  thread(sheen::index<Rank> position, int number) : sheen::index<Rank>(position), index(number) {}
};

/// A thread of a subgroup. `x` and `index` count through the whole group.
class subgroup_thread : public thread<1> {
 public:
  const int lane;

 private:
  friend primitives::lane_range;

  subgroup_thread(int number, int own_lane) : thread<1>({number}, number), lane(own_lane) {}
};

namespace primitives {

// On a device, a range-for over one of these runs its body once, for `own()`.

template <int... Extents> class[[= generator::record_role::group_threads]] thread_range {
 public:
  static constexpr int rank = sizeof...(Extents);
  static constexpr int size = (Extents * ...);
  static constexpr int columns = Extents...[rank - 1];
  static constexpr int rows = Extents...[rank > 1 ? rank - 2 : 0];

  [[nodiscard]] member_iterator<thread_range> begin() const { return {*this, 0}; }
  [[nodiscard]] member_iterator<thread_range> end() const { return {*this, size}; }

 private:
  friend member_iterator<thread_range>;

  static thread<rank> at(int z, int y, int x, int number) {
    if constexpr (rank == 1)
      return thread<rank>({number}, number);
    else if constexpr (rank == 2)
      return thread<rank>({y, x}, number);
    else
      return thread<rank>({z, y, x}, number);
  }

  static thread<rank> member(int number) {
    return at(number / columns / rows, number / columns % rows, number % columns, number);
  }

  static thread<rank> own() {
    return at(thread_coordinate(2), thread_coordinate(1), thread_coordinate(0), thread_index());
  }
};

class[[= generator::record_role::subgroup_threads]] lane_range {
 public:
  lane_range(int first, int size) : first_(first), size_(size) {}

  [[nodiscard]] member_iterator<lane_range> begin() const { return {*this, 0}; }
  [[nodiscard]] member_iterator<lane_range> end() const { return {*this, size_}; }

  [[nodiscard]] subgroup_thread member(int lane) const { return {first_ + lane, lane}; }
  static subgroup_thread own() { return {thread_index(), lane_index()}; }

 private:
  int first_, size_;
};

}  // namespace primitives
}  // namespace sheen
