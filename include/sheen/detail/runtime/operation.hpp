// A chain's plan: its scheduled graph, with the code that each node runs.
#pragma once

#include <sheen/detail/runtime/kernel_entry.hpp>

namespace sheen::detail {

inline constexpr int max_inputs = 8;

/// Gives a step's extents for those of the input that it follows, and of its last.
using resize_call = shape (*)(const void* function, const shape& input, const shape& last_input);

class passes;
class untyped_array;
struct pass_input;

/// The results come without elements, but with the extents that `over` asks for.
using algorithm_call = void (*)(const void* options, const passes& device, pass_input* inputs, untyped_array* results);

/// A step keeps what `over` and `groups` were given in numbered slots. From `first_output_slot` on they are
/// `over<I>`'s.
inline constexpr int extents_slot = 0, groups_slot = 1, first_output_slot = 2;

struct size_rule {
  extents_from from = extents_from::input;
  int slot = extents_slot;
  resize_call resize = nullptr;
};

struct operation {
  kernel_abi::node node = {};
  const char* name = nullptr;

  // A stage, a workgroup kernel, or a further output of one.
  size_rule extents = {};
  int leading_input = 0;                 ///< The one whose extents the output's follow.
  const kernel_entry* kernel = nullptr;  ///< If this node launches it.

  // A workgroup kernel, or a further output of one.
  shape group = {};
  size_rule groups = {};
  output_start start = output_start::unset;  ///< If it is kept, the output is the leading input.

  algorithm_call run = nullptr;

  // A host stage or a sink.
  int workers = 0;
  bool unordered = false;
};

struct scheduled_graph {
  std::span<const operation> operations;  ///< The first is none.
  const kernel_abi::edge* edges = nullptr;
};

struct chain_plan {
  int step_count = 0;  ///< With those of the chains that are arguments.
  scheduled_graph usual = {};
  scheduled_graph storing_contested = {};  ///< Empty unless the usual one has a contested node.
};

}  // namespace sheen::detail
