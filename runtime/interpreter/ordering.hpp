// Which accesses to one kind of memory happen before which: by a thread's own order, by barriers, and by an acquire
// that reads what a release wrote. Groups run one after another, so the time of an access also tells its group.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "runtime/interpreter/program.hpp"

namespace sheen::detail::interpreter {

struct access {
  std::uint32_t time = 0;  ///< Zero if there has been no access.
  std::uint16_t thread = 0;
  std::uint16_t line = 0;
};

class ordering {
 public:
  ordering(int invocations, int subgroup_size);

  void begin_group();
  void group_barrier();
  void subgroup_barrier(int subgroup);

  void acquire(int thread, address place, bool is_shared);
  void release(int thread, address place, bool is_shared);

  /// After a store that is no read-modify-write, an acquire there learns nothing of earlier releases.
  void overwrite(address place) {
    if (!releases_.empty()) releases_.erase(place);
  }

  /// Whether an access happens before what a thread of the current group does now.
  bool precedes(access earlier, int thread) {
    return sees(horizon_of(thread), earlier) || (known_[thread] != 0 && has_learnt(known_[thread], earlier));
  }

  [[nodiscard]] std::uint32_t now() const { return now_; }
  [[nodiscard]] std::uint32_t group_start() const { return group_start_; }
  [[nodiscard]] int subgroup_of(int thread) const { return thread >> subgroup_shift_; }

  /// In the order of running.
  [[nodiscard]] std::size_t group_of(access made) const;

 private:
  /// What is ordered before a thread without atomics.
  struct horizon {
    int thread = -1;
    std::uint32_t group_start = 0, group_barrier = 0, subgroup_barrier = 0;
  };

  /// A release, or with no thread just the union of its parents. What a thread has acquired is one event with all its
  /// ancestors, so an atomic costs the same however many came before it.
  struct event {
    std::uint32_t time = 0;
    horizon released;
    std::uint32_t parents[2] = {};
    std::uint32_t ancestor_of = 0;  ///< The latest search that reached it.
  };

  [[nodiscard]] horizon horizon_of(int thread) const {
    return {thread, group_start_, group_barrier_, subgroup_barriers_[subgroup_of(thread)]};
  }

  [[nodiscard]] bool sees(const horizon& from, access earlier) const {
    return earlier.time >= from.group_start &&
           (earlier.time < from.group_barrier || earlier.thread == from.thread ||
            (earlier.time < from.subgroup_barrier && subgroup_of(earlier.thread) == subgroup_of(from.thread)));
  }

  std::uint32_t tick();
  std::uint32_t add_event(horizon released, std::uint32_t first, std::uint32_t second);
  std::uint32_t united(std::uint32_t first, std::uint32_t second);
  [[nodiscard]] std::uint32_t latest_release(address place, bool is_shared) const;
  void share_knowledge(std::size_t first_thread, std::size_t count);
  bool has_learnt(std::uint32_t known, access earlier);

  int subgroup_shift_;
  std::uint32_t now_ = 0, group_start_ = 0, group_barrier_ = 0;
  std::vector<std::uint32_t> group_starts_, subgroup_barriers_;

  std::vector<event> events_;         ///< By time. The first is none.
  std::vector<std::uint32_t> known_;  ///< An event for each thread.
  std::unordered_map<address, std::uint32_t> releases_;

  // The ancestors of one event are marked as far back as has been needed.
  std::uint32_t searched_ = 0, search_position_ = 0;
};

}  // namespace sheen::detail::interpreter
