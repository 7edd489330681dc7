// What groups, subgroups and their memory are made of on a device. The generator emits these functions itself.
#pragma once

#include <cstdint>

#include <sheen/generator/marks.hpp>

// Not in `detail`, so that the generator need not index all of that.
namespace sheen::primitives {

/// The generator reads this as true.
inline constexpr bool on_device = false;

inline constexpr int host_subgroup_size = 32;

template <class Block, class T>[[= generator::intrinsic::load_block]] Block load_block(const T* first);
template <class Block, class T>[[= generator::intrinsic::store_block]] void store_block(T* first, const Block& values);

/// On a device, a violation unless `0 <= index && index < size`. The host's loops do not pay for that.
[[= generator::intrinsic::subscript]] inline int subscript(int index, int /*size*/) { return index; }

/// Axis 0 is x.
[[= generator::intrinsic::thread_coordinate]] int thread_coordinate(int axis);
[[= generator::intrinsic::thread_index]] int thread_index();
[[= generator::intrinsic::lane_index]] int lane_index();
[[= generator::intrinsic::subgroup_index]] int subgroup_index();
[[= generator::intrinsic::subgroup_width]] int subgroup_width();

/// The same in a kernel that goes through its subgroups, on the host too.
inline int subgroup_size() {
  if constexpr (on_device) return subgroup_width();
  return host_subgroup_size;
}

/// New memory, of which the group or subgroup that asks has one.
template <class T>[[= generator::intrinsic::shared_memory]] T* shared_memory(int count);

/// New memory, of which each thread has one.
template <class T>[[= generator::intrinsic::private_memory]] T* private_memory();

/// The votes of 32 lanes, from lane `32 * word` on.
[[= generator::intrinsic::ballot]] std::uint32_t ballot(bool vote, int word);
template <class T>[[= generator::intrinsic::read_lane]] T read_lane(const T& own, int lane);

/// Names the element that a failed check is reported for, until the next call or the end of the thread loop. -1 is
/// none.
[[= generator::intrinsic::working_on]] inline void working_on(int /*element*/) {}

/// Refuses any use of a group's members but a range-for.
[[= generator::intrinsic::refuse_iterator]] void refuse_iterator();

/// Goes through a range of threads or subgroups on the host.
template <class Range> class member_iterator {
 public:
  member_iterator(const Range& range, int at) : range_(range), at_(at) {
    if constexpr (on_device) refuse_iterator();
  }

  auto operator*() const { return range_.member(at_); }
  void operator++() { ++at_; }
  bool operator!=(const member_iterator& end) const { return at_ < end.at_; }

 private:
  Range range_;
  int at_;
};

}  // namespace sheen::primitives
