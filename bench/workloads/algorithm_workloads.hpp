// The jobs for the algorithms: their random data, their sizes, and the host's results.
#pragma once

#include <string_view>
#include <vector>

#include "workloads/group_workloads.hpp"

namespace bench {

/// Random integers, from `-limit` to `limit`.
struct sequence : checked<int> {
  int count;
  std::vector<int> values;

  explicit sequence(int limit);
  [[nodiscard]] work_done work() const { return {1e-6 * count, "elements"}; }
};

struct reduce : sequence {
  static constexpr std::string_view name = "reduce";
  reduce();
};

/// Inclusive.
struct scan : sequence {
  static constexpr std::string_view name = "scan";
  scan();
};

/// Keeps the positive half.
struct filter : sequence {
  static constexpr std::string_view name = "filter";
  filter();
};

/// All 32 bits vary.
struct sort : sequence {
  static constexpr std::string_view name = "sort";
  sort();
};

/// From a vector of ones: multiply and normalise, until no element moves by `settled`.
struct power_iteration : checked<double> {
  static constexpr std::string_view name = "power_iteration";
  static constexpr double settled = 1e-9;
  int size;
  std::vector<double> matrix;
  int iterations = 0;

  power_iteration();
  [[nodiscard]] work_done work() const { return {1e-6 * iterations * size * size, "multiply-adds"}; }
};

}  // namespace bench
