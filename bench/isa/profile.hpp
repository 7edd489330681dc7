// How often a GPU's subgroups would run each block of a module, from a run on lavapipe's narrower ones.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "isa/module.hpp"

namespace bench::isa {

/// How often a block runs, for each time that the code before it does.
struct factor {
  double value = 1;
  bool is_loop = false;
};

class profile {
 public:
  /// `merged` of lavapipe's subgroups make one of the GPU's, which runs a block as often as the busiest of them.
  profile(const module& code, std::span<const tally> tallies, int merged);

  double dispatches = 0;
  double subgroups = 0;  ///< Of the GPU, in all dispatches.
  double bytes = 0;

  /// For the loops, and for each arm of a branch that some subgroups skip.
  std::map<int, factor> factors;
};

}  // namespace bench::isa
