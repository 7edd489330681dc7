// The threads that a device runs in lockstep, and what they can do together without shared memory.
#pragma once

#include <bit>
#include <cstdint>

#include <sheen/detail/primitives.hpp>
#include <sheen/generator/support/function_objects.hpp>
#include <sheen/shared.hpp>
#include <sheen/thread.hpp>

namespace sheen {

namespace primitives {
template <int GroupSize> class subgroup_range;
}

/// A bit for each of up to 128 lanes.
struct lane_mask {
  std::uint32_t words[4];

  [[nodiscard]] bool test(int lane) const { return count_before(lane + 1) != count_before(lane); }
  [[nodiscard]] bool any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }
  [[nodiscard]] int count() const { return count_before(128); }

  /// Of the lanes below `lane`.
  [[nodiscard]] int count_before(int lane) const {
    int found = 0;
    for (int i = 0; i < 4; ++i) {
      const int bits = lane - (32 * i);
      found += std::popcount(words[i] & (bits >= 32 ? ~0U : bits > 0 ? (1U << bits) - 1 : 0U));
    }
    return found;
  }

  /// The lowest lane that is set, or 128.
  [[nodiscard]] int first() const {
    int found = 128;
    for (int i = 3; i >= 0; --i) found = words[i] != 0 ? (32 * i) + std::countr_zero(words[i]) : found;
    return found;
  }
};

/// Consecutive threads of a group. The device decides how many: a power of two up to 128, or fewer in the last one.
/// Its operations stand between its thread loops, and work on `per_thread` values of any type.
class subgroup {
 public:
  const int index;  ///< In its group.
  const int count;  ///< Of subgroups in the group.
  const int size;   ///< Of its threads.

  [[nodiscard]] primitives::lane_range threads() const { return {index * width_, size}; }

  template <class T> [[nodiscard]] lane_mask ballot(const per_thread<T>& votes) const {
    return lanes_where(votes, true);
  }
  template <class T> [[nodiscard]] bool any(const per_thread<T>& votes) const { return lanes_where(votes, true).any(); }
  template <class T> [[nodiscard]] bool all(const per_thread<T>& votes) const {
    return !lanes_where(votes, false).any();
  }

  /// The value of one lane, which is below `size`.
  template <class T> [[nodiscard]] T broadcast(const per_thread<T>& values, int lane) const {
    contract_assert(lane >= 0 && lane < size);
    if constexpr (primitives::on_device)
      return primitives::read_lane(values.of(0), lane);
    else
      return values.of((index * width_) + lane);
  }

  // Each thread gets the value of another lane, or its own if there is no such lane.
  template <class T>
  [[nodiscard]] per_thread<T> shuffle(const per_thread<T>& values, const per_thread<int>& lanes) const {
    return gather(values, [&](const subgroup_thread& t) { return lanes[t]; });
  }
  template <class T> [[nodiscard]] per_thread<T> shuffle_xor(const per_thread<T>& values, int mask) const {
    return gather(values, [mask](const subgroup_thread& t) { return t.lane ^ mask; });
  }
  template <class T> [[nodiscard]] per_thread<T> shuffle_up(const per_thread<T>& values, int distance) const {
    return gather(values, [distance](const subgroup_thread& t) { return t.lane - distance; });
  }
  template <class T> [[nodiscard]] per_thread<T> shuffle_down(const per_thread<T>& values, int distance) const {
    return gather(values, [distance](const subgroup_thread& t) { return t.lane + distance; });
  }

  // `combine` must be associative. It need not be commutative: its operands are in the order of their lanes.
  template <class T, class Combine = std::plus<>>
  [[nodiscard]] per_thread<T> inclusive_scan(const per_thread<T>& values, Combine combine = {}) const {
    per_thread<T> sums(index * width_, size);
    for (auto t : threads()) sums[t] = values[t];
    for (int distance = 1; distance < width_; distance *= 2) {
      const per_thread<T> before = shuffle_up(sums, distance);
      for (auto t : threads()) {
        if (t.lane >= distance) sums[t] = combine(before[t], sums[t]);
      }
    }
    return sums;
  }

  template <class T, class Combine = std::plus<>>
  [[nodiscard]] per_thread<T> exclusive_scan(const per_thread<T>& values, typename per_thread<T>::value_type initial,
                                             Combine combine = {}) const {
    per_thread<T> sums = shuffle_up(inclusive_scan(values, combine), 1);
    for (auto t : threads()) sums[t] = t.lane == 0 ? initial : T(combine(initial, sums[t]));
    return sums;
  }

  template <class T, class Combine = std::plus<>>
  [[nodiscard]] T reduce(const per_thread<T>& values, Combine combine = {}) const {
    return broadcast(inclusive_scan(values, combine), size - 1);
  }

 private:
  template <int GroupSize> friend class primitives::subgroup_range;

  subgroup(int number, int subgroups, int threads, int width)
      : index(number), count(subgroups), size(threads), width_(width) {}

  template <class T> [[nodiscard]] lane_mask lanes_where(const per_thread<T>& votes, bool wanted) const {
    lane_mask found{};
    if constexpr (primitives::on_device) {
      // The last subgroup can have lanes with no thread.
      const bool vote = primitives::lane_index() < size && static_cast<bool>(votes.of(0)) == wanted;
      found = {{primitives::ballot(vote, 0), primitives::ballot(vote, 1), primitives::ballot(vote, 2),
                primitives::ballot(vote, 3)}};
    } else {
      for (auto t : threads())
        found.words[t.lane / 32] |= std::uint32_t{static_cast<bool>(votes[t]) == wanted} << (t.lane % 32);
    }
    return found;
  }

  template <class T, class Source>
  [[nodiscard]] per_thread<T> gather(const per_thread<T>& values, Source source) const {
    const auto lane_for = [&](const subgroup_thread& t) {
      const int lane = source(t);
      return static_cast<unsigned>(lane) < static_cast<unsigned>(size) ? lane : t.lane;
    };
    per_thread<T> moved(index * width_, size);
    if constexpr (primitives::on_device) {
      moved.of(0) = primitives::read_lane(values.of(0), lane_for(primitives::lane_range::own()));
    } else {
      for (auto t : threads()) moved[t] = values.of((index * width_) + lane_for(t));
    }
    return moved;
  }

  int width_;
};

namespace primitives {

template <int GroupSize> class[[= generator::record_role::subgroups]] subgroup_range {
 public:
  [[nodiscard]] member_iterator<subgroup_range> begin() const { return {*this, 0}; }
  [[nodiscard]] member_iterator<subgroup_range> end() const { return {*this, member(0).count}; }

 private:
  friend member_iterator<subgroup_range>;

  static constexpr int largest_width = 128;

  static subgroup at(int number, int width) {
    const int left = GroupSize - (number * width);
    return subgroup(number, (GroupSize + width - 1) / width,
                    GroupSize % largest_width == 0 || width < left ? width : left, width);
  }

  static subgroup member(int number) { return at(number, host_subgroup_size); }
  static subgroup own() { return at(subgroup_index(), subgroup_width()); }
};

}  // namespace primitives
}  // namespace sheen
