// Computes a stage's elements from arrays where they are. A row is cut just inside the reach of its borders, so that
// only its ends need a padded copy.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "cpu/kernel_call.hpp"
#include "runtime/memory/neighbourhood.hpp"

namespace sheen::detail::cpu {

/// One thread's. The arrays must have the kernel's layout.
class sweep {
 public:
  explicit sweep(const prepared_launch& shared);

  /// Puts the elements from `first` up to `last`, in row-major order, at `to`: for each output, the place of the first.
  /// It may overwrite `room` more. False if a check failed.
  [[nodiscard]] bool compute(std::size_t first, std::size_t last, std::span<const target_run> to, std::size_t room = 0);

  /// The same for one output of a launch that `is_flat`, which it writes past the cache.
  [[nodiscard]] bool stream(std::size_t first, std::size_t last, const target_run& to);

  kernel_call kernel;

 private:
  struct input {
    std::size_t argument;
    int rank;
    neighbourhood source;
    std::vector<int> slabs;
    std::optional<host_block> scratch = {};
  };

  [[nodiscard]] int run_length(int x) const;
  void locate(input& it, host_position at, int rows, int count, int overrun);
  [[nodiscard]] target_run spare_for(std::size_t output, const target_run& like);

  host_position extents_{};
  int interior_first_ = 0, interior_last_ = 0;  ///< The columns where no window passes either end of its row.
  std::deque<input> inputs_;
  std::vector<std::optional<host_block>> spares_;
};

/// Computes a whole launch, on all threads.
std::optional<contract_violation> run_sweeps(const launch& work);

}  // namespace sheen::detail::cpu
