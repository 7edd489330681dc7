// Carries out a plan on one set of arrays.
#pragma once

#include <cstddef>
#include <span>

#include <sheen/detail/operation.hpp>
#include <sheen/detail/untyped_array.hpp>

#include "runtime/backend.hpp"
#include "runtime/step_state.hpp"

namespace sheen::detail {

/// Consecutive steps of a chain.
struct section {
  std::span<const operation> operations;
  std::span<step_state> states;

  [[nodiscard]] std::size_t size() const { return operations.size(); }
  [[nodiscard]] section part(std::size_t first, std::size_t count) const {
    return {.operations = operations.subspan(first, count), .states = states.subspan(first, count)};
  }
};

/// Whether the kernels before a step may still be held back, as producers.hpp describes.
bool lets_launches_wait(const operation& step, bool follows_pending);

/// Enqueues steps that start with their own arrays, which it takes out of their states.
untyped_array evaluate(section steps, backend& device);

/// Enqueues a fragment, whose states stay as they are.
untyped_array evaluate(section steps, backend& device, untyped_array input);

}  // namespace sheen::detail
