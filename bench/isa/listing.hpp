// A driver's listing of its machine code, as blocks.
#pragma once

#include <string>
#include <vector>

#include "isa/gpus.hpp"
#include "isa/graph.hpp"

namespace bench::isa {

struct machine_block {
  std::vector<std::string> instructions, operations;
  std::vector<int> markers;        ///< The numbers of the module's blocks.
  std::vector<int> loads, stores;  ///< The bytes of each access to a buffer.
};

struct listing {
  listing(const std::string& text, const assembly_syntax& syntax);

  std::vector<machine_block> blocks;  ///< The last is empty, and stands for the end.
  graph edges;
};

}  // namespace bench::isa
