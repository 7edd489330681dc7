// Turns Google Benchmark's runs into tables of ratios.
#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "harness/ratios.hpp"

namespace bench {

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

  /// The reason for each that the device does not support.
  [[nodiscard]] const std::map<std::string, std::string>& omissions() const { return omissions_; }

 private:
  benchmark::BenchmarkReporter& next_;
  std::map<std::int64_t, measurement> measured_;
  std::map<std::string, std::string> failures_, omissions_;
};

/// In Markdown: run times against the baselines, their geometric means against `glsl_tuned`, then compilations against
/// the first of their kind.
void print_tables(std::ostream& out, const std::vector<measurement>& measurements);

/// In Markdown: each ratio that has a goal and was measured. The goals against `copy` are only for a GPU.
void print_goals(std::ostream& out, const std::vector<measurement>& measurements, bool on_gpu);

}  // namespace bench
