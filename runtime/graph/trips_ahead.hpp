// The trips of a `repeat_while` that are enqueued, and whose tests the host has not seen yet. It looks at those some
// trips late, so that the device never waits for it.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>

#include "runtime/graph/launching.hpp"

namespace sheen::detail {

class trips_ahead {
 public:
  /// `state` is what the loop starts with.
  trips_ahead(backend& device, bool may_run_ahead, const array_list& state);

  /// Notes a trip, with what it starts from and its test. Gives the loop's result if an early enough one has failed.
  std::optional<array_list> add(array_list state, const untyped_array& test);

  /// The same for all that are left.
  std::optional<array_list> finish() { return look_back(0); }

 private:
  struct trip {
    array_list state;
    untyped_array test;
  };

  std::optional<array_list> look_back(std::size_t left);

  backend* device_;
  std::size_t most_ = 0, added_ = 0;
  std::deque<trip> waiting_;
};

}  // namespace sheen::detail
