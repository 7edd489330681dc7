#pragma once

#include <cstddef>
#include <vector>

#include "cpu/neighbourhood.hpp"
#include "runtime/backend.hpp"

namespace sheen::detail::cpu {

/// Computes parts of a launch's output, by cutting them into the runs that the kernel's host loop takes. A row is cut
/// where the windows leave the left border and enter the right one, so that only its ends need a padded copy.
class sweep {
 public:
  explicit sweep(const launch& work);

  /// Computes the elements from `first` up to `last`, in row-major order. Threads may do so for separate ranges.
  void compute(std::size_t first, std::size_t last) const;

 private:
  struct positional_input {
    std::size_t argument;
    neighbourhood source;
  };

  const kernel_entry* kernel_;
  std::byte* output_;
  host_position extents_;
  int interior_first_ = 0;  // The columns where no window passes either end of its row.
  int interior_last_ = 0;
  std::vector<host_argument> arguments_;
  std::vector<positional_input> inputs_;
};

}  // namespace sheen::detail::cpu
