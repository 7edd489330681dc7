// Turns Google Benchmark's runs into tables of ratios.
#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <map>
#include <ostream>
#include <string>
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

/// Passes runs on to another reporter, named just WORKLOAD/IMPLEMENTATION, and remembers them.
class recorder : public benchmark::BenchmarkReporter {
 public:
  explicit recorder(benchmark::BenchmarkReporter& next) : next_(next) {}

  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override { next_.Finalize(); }

  /// In the order of registration, but with each workload's together.
  [[nodiscard]] std::vector<measurement> measurements() const;

  /// The message of each benchmark that could not run or gave a wrong result.
  [[nodiscard]] const std::map<std::string, std::string>& failures() const { return failures_; }

 private:
  benchmark::BenchmarkReporter& next_;
  std::map<std::int64_t, measurement> measured_;
  std::map<std::string, std::string> failures_;
};

/// In Markdown: run times against the baselines, their geometric means against `glsl_tuned`, then compilations against
/// the first of their kind.
void print_tables(std::ostream& out, const std::vector<measurement>& measurements);

}  // namespace bench
