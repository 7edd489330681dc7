// A random program: the contents of one namespace, made from a seed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "node.hpp"
#include "scope.hpp"

namespace random_programs {

enum class program_kind : std::uint8_t {
  stages,      ///< A function for a stage to call, or a chain of stages.
  workgroup,   ///< A kernel `run` without its annotation, over `group`, `shared` and `per_thread` of any namespace.
  algorithms,  ///< A function `run` that builds a chain and checks it.
};

struct program {
  std::uint64_t seed = 0;
  program_kind kind = program_kind::stages;
  node text;
  int function_count = 0;

  /// A chain has the stages `stage0`, `stage1` and so on, and these are the arguments that each binds. Any other
  /// program has none, and a function `run`.
  std::vector<std::string> stage_arguments;

  /// The types of the parameters of `run`, or of the chain's input.
  std::vector<scalar> inputs;

  int grid_rank = 0;  ///< Not zero for a chain over images or volumes, whose stages each bind one argument.
  bool repeats = false;
  bool is_narrow = false;  ///< It has no 64-bit type, and so its `u64` must be a word.

  /// Whether it is a plain function, which can share a kernel with others.
  [[nodiscard]] bool is_function() const { return kind == program_kind::stages && stage_arguments.empty(); }
};

/// One seed in `chain_interval` gives a chain.
inline constexpr int chain_interval = 30;

program make_program(std::uint64_t seed);
program make_narrow_program(std::uint64_t seed);
program make_grid(std::uint64_t seed);
program make_loops(std::uint64_t seed);
program make_workgroup(std::uint64_t seed);
program make_algorithm_chain(std::uint64_t seed);

/// Writes the next stage of `whole`, and notes its bound arguments there. `head` is the text before its parameters.
node stage_definition(scope& names, program& whole, const std::string& head, const std::vector<parameter>& parameters,
                      const node& arguments, const shape& result);

}  // namespace random_programs
