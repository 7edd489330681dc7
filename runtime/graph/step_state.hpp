// The run-time values of one step.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <sheen/detail/runtime/recipe.hpp>

#include "runtime/memory/host_memory.hpp"

namespace sheen::detail {

/// A value, an array, or else what a chain gives.
struct bound_argument {
  std::shared_ptr<const host_block> value = {};
  untyped_array array = {};
  bool is_chain = false;
  const element_field* layout = nullptr;  ///< Of the value, or of an element. It tells numbers from padding.
};

/// What `indices`, `over` or `groups` was given.
struct given_size {
  shape extents = {};
  std::shared_ptr<const box> function = {};

  bool operator==(const given_size&) const = default;
};

/// Its node says which members are in use.
struct step_state {
  untyped_array input;
  const element_field* layout = nullptr;   ///< Of an element of that, or of an algorithm's options if they are plain.
  std::vector<bound_argument> bound;       ///< A stage's object, if it has state, and then its arguments.
  std::vector<step_state> argument_steps;  ///< Of the chains among those, until `recipe::states_for` lines them up.
  std::vector<given_size> sizes;           ///< By slot.
  long long repetitions = 0;
  std::shared_ptr<const box> function;  ///< A host function with its arguments, or an algorithm.
  source_call produce = nullptr;
  item_call process = nullptr;

  [[nodiscard]] shape extents_by(const size_rule& rule, const shape& followed, const shape& last = {}) const {
    if (rule.from == extents_from::input) return followed;
    if (sizes.empty()) return rule.resize(nullptr, followed, last);  // A rule of Sheen's that has no options.
    const given_size& given = sizes[rule.slot];
    return rule.from == extents_from::fixed ? given.extents : rule.resize(given.function->get(), followed, last);
  }
};

}  // namespace sheen::detail
