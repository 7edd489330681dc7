// A SPIR-V module as blocks, and the two ways in which the instrument adds to them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "isa/graph.hpp"

namespace bench::isa {

using words = std::vector<std::uint32_t>;

struct module_block {
  std::size_t start = 0;  ///< The word at which code can be added.
  int size = 0;           ///< In instructions.
  int bytes = 0;          ///< That an invocation loads from buffers, and stores there.
  bool has_effects = false;
  int latch = -1;  ///< Of a loop's header: the block that goes round again.
};

/// What the subgroups with one number in their groups have done in a block.
struct tally {
  std::uint32_t subgroups, invocations;
};

inline constexpr int most_subgroups = 128;

/// A driver's code shows this, plus a block's number, where `with_markers` has marked that block.
inline constexpr std::uint32_t marker_base = 0x5EED0000;

class module {
 public:
  explicit module(words given);

  /// Each block adds to `tallies[block * most_subgroups + subgroup]`. A last one counts the dispatches. Only lavapipe
  /// can run the result, since it takes the host's addresses for its own.
  [[nodiscard]] words with_counters(tally* tallies) const;

  /// Puts an instruction in each of these blocks that a compiler can neither move nor merge. The result must not run.
  [[nodiscard]] words with_markers(std::span<const int> marked) const;

  words code;
  std::vector<module_block> blocks;  ///< The first is empty, and leads to each function.
  graph edges;
  int entry = 0;
  std::uint32_t group_size = 0;  ///< As it is declared.

 private:
  friend class module_reader;
  friend class addition;

  std::size_t entry_point_ = 0, first_type_ = 0, first_function_ = 0;
  std::vector<std::size_t> subgroup_barriers_;
  std::set<std::size_t> offsets_;  ///< The instructions that widen those of addresses.
};

}  // namespace bench::isa
