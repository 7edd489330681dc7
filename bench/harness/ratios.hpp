// Measurements, and the ratios between them that the tables and the chart show.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// The median of one benchmark's repetitions.
struct measurement {
  std::string workload, implementation;
  double milliseconds = 0;
  double variation = 0;  ///< Standard deviation over mean.
  double millions = 0;   ///< Of `unit`, in one run.
  std::string unit;
  double peak_megabytes = 0;  ///< Only for a compilation.
};

/// The time of `implementation` over that of `baseline`, if both ran this workload.
inline std::optional<double> ratio_of(std::string_view workload, std::string_view implementation,
                                      std::string_view baseline, const std::vector<measurement>& all) {
  const measurement *own = nullptr, *other = nullptr;
  for (const measurement& m : all) {
    if (m.workload == workload && m.implementation == implementation) own = &m;
    if (m.workload == workload && m.implementation == baseline) other = &m;
  }
  if (own == nullptr || other == nullptr) return std::nullopt;
  return own->milliseconds / other->milliseconds;
}

}  // namespace bench
