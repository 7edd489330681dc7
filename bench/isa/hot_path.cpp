#include "isa/hot_path.hpp"

#include <algorithm>
#include <climits>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <string>

namespace bench::isa {
namespace {

/// The marker of the module's loop that a loop of the machine code is. One that the driver has unrolled leaves copies
/// of its marker in the loop around it, which come later than that loop's own, or only stand for one trip.
std::optional<int> marker_of(int header, const listing& code, const structure& shape,
                             const std::map<int, factor>& factors) {
  std::vector<int> found;
  for (const int block : shape.order) {
    if (shape.loop_of[block] == header) found.append_range(code.blocks[block].markers);
  }
  std::optional<int> best;
  for (const int marker : found) {
    const bool is_candidate = factors.at(marker).is_loop && std::ranges::count(found, marker) == 1;
    if (is_candidate && (!best || factors.at(*best).value == 1)) best = marker;
  }
  return best;
}

/// The blocks that can be reached, with running counts of their operations.
class census {
 public:
  census(const listing& code, std::map<std::string, int>& numbers) : shape(code.edges), blocks(shape.order) {
    std::ranges::sort(blocks);
    for (const int block : blocks) {
      std::vector<int>& counts = before_.emplace_back(before_.back());
      for (const std::string& each : code.blocks[block].operations)
        ++counts[numbers.try_emplace(each, numbers.size()).first->second % kinds];
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(blocks.size()); }
  [[nodiscard]] int depth(int place) const {
    return static_cast<int>(std::ranges::count_if(
        blocks, [&](int header) { return shape.loop_of[header] == header && shape.is_within(blocks[place], header); }));
  }

  /// How many operations only one of two runs of blocks has.
  [[nodiscard]] int distance(int first, int last, const census& other, int other_first, int other_last) const {
    int sum = 0;
    for (int kind = 0; kind < kinds; ++kind) {
      sum += std::abs(before_[last][kind] - before_[first][kind] - other.before_[other_last][kind] +
                      other.before_[other_first][kind]);
    }
    return sum;
  }

  structure shape;
  std::vector<int> blocks;

 private:
  static constexpr int kinds = 128;
  std::vector<std::vector<int>> before_{std::vector<int>(kinds)};
};

/// The cheapest way to pair the first so many blocks of each, and its last step.
struct pairing {
  int cost = INT_MAX / 2, plain = 0, marked = 0;
};

std::vector<std::vector<pairing>> pairings(const census& plain, const census& marked) {
  constexpr int longest_run = 8, cost_of_run = 3, cost_of_depth = 1000;
  const auto depths_of = [](const census& code) {
    return std::views::iota(0, code.size()) | std::views::transform([&](int place) { return code.depth(place); }) |
           std::ranges::to<std::vector>();
  };
  const std::vector<int> plain_depths = depths_of(plain), marked_depths = depths_of(marked);
  const int slack = std::abs(plain.size() - marked.size()) + (2 * longest_run);
  std::vector best(plain.size() + 1, std::vector<pairing>(marked.size() + 1));
  best[0][0].cost = 0;
  for (int i = 1; i <= plain.size(); ++i) {
    for (int j = std::max(i - slack, 1); j <= std::min(i + slack, marked.size()); ++j) {
      for (int run = 1; run <= longest_run; ++run) {
        for (const auto& [a, b] : {std::pair(run, 1), std::pair(1, run)}) {
          if (a > i || b > j) continue;
          int cost = best[i - a][j - b].cost + plain.distance(i - a, i, marked, j - b, j) + (cost_of_run * (run - 1));
          for (int k = 0; k < run; ++k)
            cost += plain_depths[i - 1 - (k % a)] != marked_depths[j - 1 - (k % b)] ? cost_of_depth : 0;
          if (cost < best[i][j].cost) best[i][j] = {cost, a, b};
        }
      }
    }
  }
  return best;
}

}  // namespace

std::vector<int> loop_markers(const listing& code, const std::map<int, factor>& factors) {
  const structure shape(code.edges);
  std::vector<int> found;
  for (const int block : shape.order | std::views::reverse) {
    if (shape.loop_of[block] == block) found.push_back(marker_of(block, code, shape, factors).value_or(0));
  }
  return found;
}

std::vector<double> block_weights(const listing& marked, const std::map<int, factor>& factors) {
  const structure shape(marked.edges);
  const auto follows = dominance(reversed(marked.edges), static_cast<int>(marked.blocks.size()) - 1);
  std::vector<double> weights(marked.blocks.size());
  std::vector<int> dominators;
  for (const int block : shape.order) {
    // Those that run no more often than the block, the nearest last.
    const int loop = shape.loop_of[block];
    dominators.clear();
    for (const int other : shape.order) {
      const int around = shape.loop_of[other];
      const bool has_ended = around >= 0 && !shape.is_within(block, around);
      if (other != block && shape.dominates[other][block] && !has_ended) dominators.push_back(other);
    }
    double& weight = weights[block] = dominators.empty() ? 1 : weights[dominators.back()];
    const auto alike = std::ranges::find_if(
        dominators, [&](int other) { return follows[block][other] && shape.loop_of[other] == loop; });
    const std::vector<int>& markers = marked.blocks[block].markers;
    if (loop == block) {
      if (const std::optional<int> marker = marker_of(block, marked, shape, factors))
        weight *= factors.at(*marker).value;
    } else if (alike != dominators.end()) {
      weight = weights[*alike];
    } else if (block != 0 && !markers.empty() && !factors.at(markers.front()).is_loop) {
      weight *= factors.at(markers.front()).value;
    }
  }
  return weights;
}

std::vector<double> block_weights(const listing& plain, const listing& marked, const std::map<int, factor>& factors) {
  std::vector<double> known = block_weights(marked, factors);
  if (plain.edges == marked.edges) return known;
  std::map<std::string, int> numbers;
  const census own(plain, numbers), other(marked, numbers);
  const auto best = pairings(own, other);
  std::vector<double> weights(plain.blocks.size());
  for (int i = own.size(), j = other.size(); i > 0;) {
    const pairing step = best[i][j];
    if (step.plain == 0) throw std::runtime_error("a kernel's code is too unlike that with markers");
    // An arm whose branch is gone always runs.
    double most = 0;
    for (int k = 0; k < step.marked; ++k) most = std::max(most, known[other.blocks[--j]]);
    for (int k = 0; k < step.plain; ++k) weights[own.blocks[--i]] = most;
  }
  // A block that was paired with a busier one still runs no more often than those that lead to it.
  const graph backwards = reversed(plain.edges);
  for (const int block : own.blocks) {
    double entries = 0;
    for (const int before : backwards[block]) entries += weights[before];
    if (block != 0 && own.shape.loop_of[block] != block) weights[block] = std::min(weights[block], entries);
  }
  return weights;
}

}  // namespace bench::isa
