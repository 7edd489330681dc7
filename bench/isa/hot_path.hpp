// Carries a module's profile over to the machine code that a driver has made of it.
#pragma once

#include <map>
#include <vector>

#include "isa/listing.hpp"
#include "isa/profile.hpp"

namespace bench::isa {

/// One for each loop, inner ones first, or 0 if it has none.
std::vector<int> loop_markers(const listing& code, const std::map<int, factor>& factors);

/// How often a subgroup runs each block, given code that has a marker for each of the factors.
std::vector<double> block_weights(const listing& marked, const std::map<int, factor>& factors);

/// The same for the code without markers. Those change few branches, so its blocks are matched with the most similar
/// ones, in order.
std::vector<double> block_weights(const listing& plain, const listing& marked, const std::map<int, factor>& factors);

}  // namespace bench::isa
