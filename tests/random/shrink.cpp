#include "shrink.hpp"

#include <algorithm>
#include <utility>

namespace random_programs {
namespace {

constexpr std::size_t programs_at_once = 12;

}  // namespace

program shrink(program failing, const failure_test& fails) {
  // The largest cuts come first. Those that lost the failure once would most likely lose it again, so the search goes
  // on from where it was, and ends after a whole pass without a gain.
  std::vector<node> trees = smaller_trees(failing.text);
  for (std::size_t next = 0, tried = 0; tried < trees.size();) {
    std::vector<program> candidates(std::min(programs_at_once, trees.size() - tried), failing);
    for (std::size_t i = 0; i < candidates.size(); ++i) candidates[i].text = trees[(next + i) % trees.size()];
    const std::vector<bool> failed = fails(candidates);
    const std::size_t passed = std::ranges::find(failed, true) - failed.begin();
    next = (next + passed) % trees.size();
    tried += passed;
    if (passed == candidates.size()) continue;
    failing = std::move(candidates[passed]);
    trees = smaller_trees(failing.text);
    if (next >= trees.size()) next = 0;
    tried = 0;
  }
  return failing;
}

}  // namespace random_programs
