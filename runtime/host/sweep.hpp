#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/host/watch.hpp"
#include "runtime/memory/neighbourhood.hpp"

namespace sheen::detail::host {

/// As a host loop takes a value or a view.
host_argument whole_argument(const launch_argument& given);

/// Where each output has an element.
std::vector<void*> places_of(const launch& work, std::span<std::byte* const> outputs, std::size_t element);

/// Computes parts of a launch's output, by cutting them into the runs that the kernel's host loop takes.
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
  };

  const kernel_entry* kernel_;
  host_position extents_;
  host_position origin_;
  std::vector<host_argument> arguments_;
  std::vector<positional_input> inputs_;
};

}  // namespace sheen::detail::host
