#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <sheen/detail/recipe.hpp>

#include "runtime/host_memory.hpp"

namespace sheen::detail {

/// One of the first three.
struct bound_argument {
  std::shared_ptr<const host_block> value;
  untyped_array array;
  std::shared_ptr<const std::vector<step_state>> chain;
  const element_field* layout = nullptr;  ///< Of the value, or of an element. It tells numbers from padding.
};

/// The run-time values of one step. Its operation says which members are in use.
struct step_state {
  untyped_array input;
  const element_field* layout = nullptr;  ///< Of an element of that, or of an algorithm's options if they are plain.
  shape extents;                          ///< Of `indices`, or given to `over`.
  std::vector<bound_argument> bound;      ///< A stage's object, if it has state, and then its arguments.
  shape groups;
  std::shared_ptr<const box> groups_function;
  long long repetitions = 0;
  std::shared_ptr<const box>
      function;  ///< A host function with its arguments, the one given to `over`, or an algorithm.
  source_call produce = nullptr;
  item_call process = nullptr;
};

}  // namespace sheen::detail
