#include "harness/report.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <iomanip>
#include <optional>
#include <ranges>
#include <sstream>
#include <string_view>

namespace bench {
namespace {

using run = benchmark::BenchmarkReporter::Run;
using row = std::vector<std::string>;

double counter(const run& r, const std::string& name) {
  const auto found = r.counters.find(name);
  return found == r.counters.end() ? 0 : found->second.value;
}

measurement measurement_of(const run& r) {
  const std::string& name = r.run_name.function_name;
  return {.workload = name.substr(0, name.find('/')),
          .implementation = name.substr(name.find('/') + 1),
          .milliseconds = r.GetAdjustedRealTime() * 1e3 / benchmark::GetTimeUnitMultiplier(r.time_unit),
          .millions = counter(r, "millions"),
          .unit = r.report_label,
          .peak_megabytes = counter(r, "peak_megabytes")};
}

// Three significant digits, and never an exponent.
std::string rounded(double value) {
  const int decimals = static_cast<int>(std::clamp(2 - std::floor(std::log10(value)), 0.0, 6.0));
  return (std::ostringstream() << std::fixed << std::setprecision(decimals) << value).str();
}

void print_table(std::ostream& out, const std::vector<row>& rows) {
  if (rows.size() < 2) return;
  std::vector<std::size_t> widths(rows.front().size());
  for (const row& cells : rows) {
    for (auto [width, cell] : std::views::zip(widths, cells)) width = std::max(width, cell.size());
  }
  out << '\n';
  for (const row& cells : rows) {
    for (auto [width, cell] : std::views::zip(widths, cells))
      out << "| " << cell << std::string(width - cell.size() + 1, ' ');
    out << "|\n";
    if (&cells != &rows.front()) continue;
    for (const std::size_t width : widths) out << '|' << std::string(width + 2, '-');
    out << "|\n";
  }
}

std::optional<double> ratio_to(std::string_view baseline, const measurement& m, const std::vector<measurement>& all) {
  return ratio_of(m.workload, m.implementation, baseline, all);
}

std::string text_of(std::optional<double> ratio) { return ratio ? std::format("{:.2f}", *ratio) : ""; }

// For each implementation, over the workloads that have the baseline.
std::vector<row> geometric_means(const std::string& baseline, const std::vector<measurement>& all) {
  struct ratios {
    double product = 1;
    int count = 0;
    std::string workloads;
  };
  std::map<std::string, ratios> implementations;
  for (const measurement& m : all) {
    const std::optional<double> ratio = ratio_to(baseline, m, all);
    if (!ratio || m.implementation == baseline) continue;
    ratios& found = implementations[m.implementation];
    found.product *= *ratio;
    found.workloads += (found.count++ == 0 ? "" : ", ") + m.workload;
  }
  std::vector<row> rows{{"Geometric mean", "Time / " + baseline, "Over"}};
  for (const auto& [name, found] : implementations)
    rows.push_back({name, text_of(std::pow(found.product, 1.0 / found.count)), found.workloads});
  return rows;
}

std::string variation_of(const measurement& m) {
  return m.variation > 0 ? std::format("{:.0f}%", 100 * m.variation) : "";
}

/// With several workloads, it is their geometric mean that counts.
struct goal {
  std::string implementation, baseline;
  std::vector<std::string> workloads;
  double most;
};

std::vector<goal> goals(bool on_gpu) {
  std::vector<goal> all;
  const auto each = [&](const goal& shared) {
    for (const std::string& one : shared.workloads)
      all.push_back({shared.implementation, shared.baseline, {one}, shared.most});
  };
  each({"sheen_vulkan", "glsl_tuned", {"sobel", "sobel_stream", "latbol", "chain", "black_scholes"}, 1.05});
  all.push_back({"sheen_vulkan", "glsl", {"sobel", "sobel_stream", "latbol", "chain"}, 0.5});
  all.push_back({"sheen_vulkan", "glsl", {"launch"}, 1.1});
  const std::vector<std::string> everyday{"mandelbrot", "haversine", "n_body",       "bilinear",
                                          "ray_march",  "hashing",   "black_scholes"};
  all.push_back({"sheen_cpu", "ispc", everyday, 1.0});
  each({"sheen_cpu", "ispc", everyday, 1.5});
  all.push_back({"sheen_cpu", "openmp_tuned", {"sobel", "latbol", "chain", "blur", "heat"}, 1.3});
  all.push_back({"sheen_cpu_fast", "openmp_tuned", {"sobel", "latbol", "chain", "blur", "heat"}, 1.1});
  all.push_back({"sheen_cpu", "opencl", {"black_scholes"}, 0.7});
  each({"sheen_cpu", "parallel_std", {"reduce", "scan", "filter", "sort"}, 1.1});
  all.push_back({"sheen_cpu", "openblas", {"product_square"}, 2.0});
  each({"sheen_cpu", "triple_loop", {"product_narrow", "product_tall", "product_deep"}, 1.0});
  all.push_back({"sheen_cpu", "opencl", {"sobel", "latbol", "chain"}, 0.5});
  each({"sheen_cpu", "openmp_tuned", {"mpm", "sparse", "groupby"}, 1.2});
  each({"sheen_cpu", "fftw", {"fft_line", "fft_square", "fft_mixed", "fft_prime", "fft_real"}, 2.0});
  if (on_gpu) each({"sheen_vulkan", "copy", {"chain", "latbol", "reduce", "transpose"}, 1.1});
  all.push_back({"sheen_vulkan",
                 "cuda",
                 {"sobel", "sobel_stream", "latbol", "chain", "black_scholes", "blur", "heat", "reverse", "transpose",
                  "matmul", "hotspot", "pathfinder", "nw", "reduce", "scan", "filter", "sort", "power_iteration"},
                 1.1});
  return all;
}

// Nothing unless all of its workloads ran: a mean over fewer would be another goal's.
std::optional<row> outcome_of(const goal& wanted, const std::vector<measurement>& all) {
  double product = 1;
  std::string names;
  for (const std::string& workload : wanted.workloads) {
    const std::optional<double> ratio = ratio_of(workload, wanted.implementation, wanted.baseline, all);
    if (!ratio) return std::nullopt;
    product *= *ratio;
    names += (names.empty() ? "" : ", ") + workload;
  }
  const double mean = std::pow(product, 1.0 / static_cast<double>(wanted.workloads.size()));
  return row{wanted.implementation + " / " + wanted.baseline,
             (wanted.workloads.size() > 1 ? "geometric mean of " : "") + names, text_of(mean), text_of(wanted.most),
             mean <= wanted.most ? "yes" : "no"};
}

}  // namespace

bool recorder::ReportContext(const Context& context) {
  next_.SetOutputStream(&GetOutputStream());
  next_.SetErrorStream(&GetErrorStream());
  return next_.ReportContext(context);
}

void recorder::ReportRuns(const std::vector<Run>& runs) {
  std::vector<Run> renamed = runs;
  for (Run& r : renamed) {
    const std::string name = r.run_name.function_name;
    r.run_name = {};
    r.run_name.function_name = name;
    if (r.skipped) {
      (r.skipped == benchmark::internal::SkippedWithError ? failures_ : omissions_)[name] = r.skip_message;
    } else if (r.run_type == Run::RT_Iteration || r.aggregate_name == "median") {
      measured_[r.family_index] = measurement_of(r);  // Aggregates come last, so the median stays.
    } else if (r.aggregate_name == "cv") {
      measured_[r.family_index].variation = r.real_accumulated_time;
    }
  }
  next_.ReportRuns(renamed);
}

std::vector<measurement> recorder::measurements() const {
  std::map<std::string, std::int64_t> place;
  for (const auto& [index, m] : measured_) place.emplace(m.workload, index);
  auto all = measured_ | std::views::values | std::ranges::to<std::vector>();
  std::ranges::stable_sort(all, {}, [&](const measurement& m) { return place.at(m.workload); });
  return all;
}

namespace {

/// What a stage of one line adds to each kind of file, beyond what it adds to a small one. The unit is the time of a
/// file that only includes Sheen.
std::vector<row> reach_costs(const std::vector<measurement>& all) {
  const auto find = [&](std::string_view workload, std::string_view implementation) -> const measurement* {
    const auto found = std::ranges::find_if(
        all, [&](const measurement& m) { return m.workload == workload && m.implementation == implementation; });
    return found == all.end() ? nullptr : &*found;
  };
  const auto added = [&](std::string_view workload, double measurement::* what) {
    const measurement *with = find(workload, "sheen"), *without = find(workload, "no_kernel");
    return with && without ? with->*what - without->*what : std::nan("");
  };
  std::vector<row> rows{{"A stage's further cost", "Units", "At most", "MB", "At most"}};
  const measurement* unit = find("build_scan", "sheen");
  for (const auto& [workload, limit] :
       {std::pair{"build_stage_long_file", "0.4"}, {"build_stage_eigen", "0.6"}, {"build_stage_glm", "0.8"}}) {
    const auto further = [&](auto what) { return added(workload, what) - added("build_stage", what); };
    if (!unit || std::isnan(further(&measurement::milliseconds))) continue;
    rows.push_back({workload, std::format("{:.2f}", further(&measurement::milliseconds) / unit->milliseconds), limit,
                    std::format("{:.0f}", further(&measurement::peak_megabytes)), "150"});
  }
  return rows;
}

}  // namespace

void print_tables(std::ostream& out, const std::vector<measurement>& measurements) {
  std::vector<std::string> baselines{"glsl",   "glsl_tuned",   "copy", "cuda",     "openmp",      "openmp_tuned",
                                     "opencl", "parallel_std", "ispc", "openblas", "triple_loop", "fftw"};
  std::erase_if(baselines, [&](const auto& each) {
    return !std::ranges::contains(measurements, each, &measurement::implementation);
  });
  std::vector<row> runs{{"Benchmark", "ms", "Spread"}};
  for (const std::string& baseline : baselines) runs[0].push_back("Time / " + baseline);
  runs[0].emplace_back("Millions a second");
  std::vector<row> builds{{"Compilation", "s", "Spread", "Peak MB", "Time / first", "Added s", "Added MB"}};
  for (const measurement& m : measurements) {
    const std::string name = m.workload + "/" + m.implementation;
    if (m.peak_megabytes == 0) {
      runs.push_back({name, rounded(m.milliseconds), variation_of(m)});
      for (const std::string& baseline : baselines) runs.back().push_back(text_of(ratio_to(baseline, m, measurements)));
      runs.back().push_back(rounded(1e3 * m.millions / m.milliseconds) + " " + m.unit);
      continue;
    }
    const measurement& first = *std::ranges::find(measurements, m.workload, &measurement::workload);
    row cells{name, rounded(m.milliseconds / 1e3), variation_of(m), std::format("{:.0f}", m.peak_megabytes)};
    if (&m != &first) {
      cells.push_back(std::format("{:.2f}", m.milliseconds / first.milliseconds));
      cells.push_back(std::format("{:.2f}", (m.milliseconds - first.milliseconds) / 1e3));
      cells.push_back(std::format("{:.0f}", m.peak_megabytes - first.peak_megabytes));
    }
    cells.resize(builds.front().size());
    builds.push_back(cells);
  }
  print_table(out, runs);
  print_table(out, geometric_means("glsl_tuned", measurements));
  print_table(out, builds);
  print_table(out, reach_costs(measurements));
}

void print_goals(std::ostream& out, const std::vector<measurement>& measurements, bool on_gpu) {
  std::vector<row> rows{{"Goal", "On", "Ratio", "At most", "Met"}};
  for (const goal& wanted : goals(on_gpu)) {
    if (const std::optional<row> outcome = outcome_of(wanted, measurements)) rows.push_back(*outcome);
  }
  print_table(out, rows);
}

}  // namespace bench
