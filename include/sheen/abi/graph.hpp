// A pipeline as data. A chain's type gives its graph, the scheduler fills in how that runs, and the run time follows.
//
// Nodes are numbered from 1, each after those that it reads. Zero is none, and is the default of every member.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sheen/abi/window_shape.hpp>

namespace sheen::kernel_abi {

enum class node_kind : std::uint8_t {
  none,
  array,
  indices,    ///< It has extents, but no elements.
  iteration,  ///< The number of its loop's trip.
  source,
  stage,
  kernel,
  algorithm,
  host_stage,
  sink,
  repeat,      ///< Starts a loop. It is the value that its body reads: first its input, and then its partner's.
  loop_test,   ///< Reads whether a trip is to go on. The nodes before it in the loop compute that.
  end_repeat,  ///< Reads what the body gives, and is the value after the loop. Its argument is the test, if any.
  output,      ///< A further value of a kernel, a repeat or an end. These follow it directly.
  result,      ///< Reads what `run` gives.
};

enum class read_kind : std::uint8_t { element, window, gather };

struct reading {
  read_kind kind = read_kind::element;
  window_shape window = {};
  std::size_t plane_unit = 0;  ///< As that of the node that is read.
};

struct edge {
  int node = 0;
  reading read = {};
};

enum class extents_from : std::uint8_t { input, fixed, function };

/// How often a loop runs, given its step's count.
enum class trip_count : std::uint8_t { all, at_most_one, all_but_one };

/// What needs a stage's results in an array.
enum class stored_for : std::uint8_t {
  nothing,  ///< It is fused into its readers.
  result,
  window,
  gather,
  own_extents,
  several_kernels,
  repeat,
  workgroup_kernel,
  algorithm,
  host_step,
  shader  ///< It is one, and no kernel of Sheen's.
};

struct node {
  node_kind kind = node_kind::none;
  int step = 0;  ///< Which of the chain's steps has its arrays and arguments, counted from 1.
  int code = 0;  ///< Nodes with one code do the same, if their inputs and their steps' values are the same.
  int rank = 0;
  std::size_t element_size = 0;
  std::size_t scalar_size = 0;  ///< If its elements could be laid out field by field.

  /// Its edges lead to its inputs, and then to those of its arguments that are chains.
  int first_edge = 0, input_count = 0, argument_count = 0;
  int further_outputs = 0;

  // Of a stage.
  extents_from extents = extents_from::input;
  bool reads_index = false;
  bool has_values = false;    ///< Its step has an object, arguments or extents.
  bool is_user_code = false;  ///< Unlike an operator, it may cost more than storing its results would.
  bool is_part = false;       ///< It takes one part of a tuple. Those of one tuple are consecutive.

  bool broadcasts = false;  ///< An axis of one element in an input stands for any length.
  bool stretches = false;   ///< It can give its elements for such a length.
  bool is_guarded = false;  ///< It gives zeros once its loop's test has failed.

  bool may_run_ahead = false;  ///< Of a test: the trips after it has failed do nothing, and fail it too.
  bool is_station = false;     ///< A host step through which every item of a stream passes.
  int partner = 0;             ///< The other end of a loop.

  // The rest is the scheduler's.
  int origin = 0;        ///< The chain's node that it is a copy of.
  bool is_copy = false;  ///< A stage that only changes the layout of that one.
  trip_count trips = trip_count::all;
  bool is_in_loop = false;
  int scope = 0;  ///< Values in one scope exist together: in one trip of a loop, or between two stations.

  /// The last earlier node that has the same value, if the run time finds that the steps before both are the same.
  int twin = 0;
  int fused_twin = 0;  ///< The last of those that is in the same kernel, if that is to compute the value once.
  bool has_later_twin = false;
  bool is_contested = false;  ///< If it turns out to be a twin's value, the schedule that stores it is the better.

  stored_for stored = stored_for::nothing;
  std::size_t plane_unit = 0;  ///< The size of its scalars, if its array is laid out field by field.

  /// The node that launches a stage's kernel: its last stage, or an algorithm. None if nothing needs the stage.
  int launched_by = 0;

  /// A kernel's stages form a list. Its parameters are its outputs, and then for each stage in turn: the arrays that it
  /// reads as inputs, its object, its arguments, the second extent if its index has four axes, its loop's last test if
  /// it is guarded, and a word if it has a `fused_twin`.
  int first_fused = 0, next_fused = 0;

  // Of a kernel's last stage.
  bool follows_window = false;  ///< It reads one array, through a window, so the two launches may share tiles.
  bool may_recompute = false;   ///< It computes that array's elements itself, if they turn out to be cheap.

  [[nodiscard]] constexpr bool is_fused() const { return kind == node_kind::stage && stored == stored_for::nothing; }
  [[nodiscard]] constexpr int edge_count() const { return input_count + argument_count; }
};

}  // namespace sheen::kernel_abi
