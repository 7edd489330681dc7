#include "isa/profile.hpp"

#include <algorithm>
#include <ranges>

namespace bench::isa {
namespace {

/// A compiler turns a smaller arm into selections, which a marker would prevent.
bool stays_a_branch(const module& code, const std::vector<bool>& arm) {
  constexpr int largest_flattened = 16;
  int size = 0;
  for (std::size_t block = 0; block < arm.size(); ++block) {
    if (!arm[block]) continue;
    if (code.blocks[block].has_effects || code.blocks[block].latch >= 0) return true;
    size += code.blocks[block].size;
  }
  return size > largest_flattened;
}

}  // namespace

profile::profile(const module& code, std::span<const tally> tallies, int merged) {
  std::vector<double> runs(code.blocks.size());
  for (std::size_t block = 0; block < runs.size(); ++block) {
    for (const auto together : tallies.subspan(block * most_subgroups, most_subgroups) | std::views::chunk(merged)) {
      runs[block] += std::ranges::max(together, {}, &tally::subgroups).subgroups;
      for (const tally& each : together) bytes += 1.0 * each.invocations * code.blocks[block].bytes;
    }
  }
  dispatches = tallies[runs.size() * most_subgroups].subgroups;
  subgroups = runs[code.entry];

  constexpr double nearly_always = 0.98;
  const structure shape(code.edges);
  const graph backwards = reversed(code.edges);
  for (const int block : shape.order | std::views::drop(1)) {
    const int before = std::ranges::min(backwards[block]), loop = shape.loop_of[block];
    if (runs[before] == 0) continue;
    if (loop == block) {
      factors[block] = {runs[code.blocks[block].latch] / runs[before], true};
    } else if (code.edges[before].size() > 1 && loop == shape.loop_of[before]) {
      // The test that ends a loop is counted as its trips.
      const double tests = loop < 0 ? runs[before] : std::min(runs[before], runs[code.blocks[loop].latch]);
      if (runs[block] < nearly_always * tests && stays_a_branch(code, shape.dominates[block]))
        factors[block] = {runs[block] / tests};
    }
  }
}

}  // namespace bench::isa
