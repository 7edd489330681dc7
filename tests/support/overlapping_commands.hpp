// A GPU may run the commands between two barriers in any order, and lavapipe runs them in theirs. So these are recorded
// backwards, and a missing barrier gives wrong results. The validation layer cannot see what a kernel reads by address.
#pragma once

#include <functional>
#include <ranges>
#include <utility>
#include <vector>

namespace sheen::test {

class overlapping_commands {
 public:
  using call = std::function<void()>;

  /// What the next command depends on, such as its pipeline.
  void prepare(call setting) { next_.push_back(std::move(setting)); }

  void add(call command) {
    prepare(std::move(command));
    held_.push_back(std::exchange(next_, {}));
  }

  /// Before a barrier.
  void record() {
    for (const std::vector<call>& command : std::exchange(held_, {}) | std::views::reverse) {
      for (const call& each : command) each();
    }
  }

 private:
  std::vector<call> next_;
  std::vector<std::vector<call>> held_;
};

}  // namespace sheen::test
