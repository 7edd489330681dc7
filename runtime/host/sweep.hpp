#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/host/neighbourhood.hpp"
#include "runtime/host/watch.hpp"

namespace sheen::detail::host {

/// As a host loop takes a value or a view.
host_argument whole_argument(const launch_argument& given);

/// Where each output has an element.
std::vector<void*> places_of(const launch& work, std::span<std::byte* const> outputs, std::size_t element);

/// Computes parts of a launch's output, by cutting them into the runs that the kernel's host loop takes. A row is cut
/// just inside the reach of its borders, so that only its ends need a padded copy.
class sweep {
 public:
  explicit sweep(const launch& work);

  /// Puts the elements from `first` up to `last`, in row-major order, at `destinations`: for each output, the place of
  /// the first. Threads may do so at once. It stops at a check that fails, and gives that.
  std::optional<kernel_abi::check_site> compute(std::size_t first, std::size_t last, std::vector<void*> destinations,
                                                message_route route = {}) const;

 private:
  struct positional_input {
    std::size_t argument;
    neighbourhood source;
    std::size_t element_size;
  };

  void align_interior(std::size_t smallest_element);
  void compute_runs(std::size_t first, std::size_t last, std::span<void*> destinations,
                    std::span<host_argument> arguments, std::span<std::optional<host_block>> scratch) const;
  void compute_past_cache(std::size_t first, std::size_t last, void*& destination,
                          std::span<host_argument> arguments) const;

  const kernel_entry* kernel_;
  host_position extents_;
  host_position origin_;
  int interior_first_ = 0;  // The columns where no window passes either end of its row.
  int interior_last_ = 0;
  std::size_t piece_length_ = 0;  // Zero unless the output is written past the cache.
  std::vector<host_argument> arguments_;
  std::vector<positional_input> inputs_;
};

}  // namespace sheen::detail::host
