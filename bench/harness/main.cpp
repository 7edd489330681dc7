#include <benchmark/benchmark.h>
#include <sched.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "external/program.hpp"
#include "harness/chart.hpp"
#include "harness/devices.hpp"
#include "harness/registry.hpp"
#include "harness/report.hpp"

namespace {

struct choices {
  std::string size, shapes;  // Empty where the device decides.
  std::string chart;
  std::vector<std::string> programs;
};

int usable_cores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return CPU_COUNT(&allowed);
}

// Returns a line that says what is being measured.
std::string apply(const choices& chosen, const bench::vulkan_device& device) {
  bench::settings& settings = bench::current_settings();
  settings.vulkan_name = device.name;
  settings.large = chosen.size.empty() ? !device.is_software : chosen.size == "large";
  if (settings.large && settings.scale > 1)
    throw std::runtime_error("--scale needs --size small: the baselines index with 32 bits");
  settings.gpu_shapes = chosen.shapes.empty() ? !device.is_software : chosen.shapes == "gpu";

  const std::string sizes =
      (settings.scale > 1 ? std::to_string(settings.scale) + " times the " : "") + (settings.large ? "large" : "small");
  benchmark::AddCustomContext("vulkan_device", device.name);
  benchmark::AddCustomContext("sizes", sizes);
  benchmark::AddCustomContext("shapes", settings.gpu_shapes ? "gpu" : "processor");
  return "Vulkan device: " + device.name + (device.is_software ? ", a software driver and not a GPU" : "") + ". " +
         std::to_string(usable_cores()) + " processor core(s), " + sizes + " sizes.";
}

int run(std::vector<std::string> flags, const choices& chosen) {
  const bool to_file =
      std::ranges::any_of(flags, [](const auto& flag) { return flag.starts_with("--benchmark_out="); });
  std::vector<char*> words;
  words.reserve(flags.size());
  for (std::string& flag : flags) words.push_back(flag.data());
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
  if (benchmark::ReportUnrecognizedArguments(count, words.data())) return 2;
  std::ofstream chart;  // Opened now, so that a wrong path does not cost a whole run.
  if (!chosen.chart.empty()) chart.open(chosen.chart);
  if (chart.fail()) throw std::runtime_error("cannot write the chart to " + chosen.chart);

  const bench::vulkan_device device = bench::find_vulkan_device(bench::current_settings().vulkan_device);
  const std::string heading = apply(chosen, device);
  std::string baselines;
  for (const std::string& path : chosen.programs) baselines += bench::external::add_program(path) + '\n';

  benchmark::JSONReporter json;
  bench::recorder file(json);
  bench::recorder display(*benchmark::CreateDefaultDisplayReporter());
  display.SetOutputStream(&std::cerr);
  const std::size_t selected = benchmark::RunSpecifiedBenchmarks(&display, to_file ? &file : nullptr);

  const std::vector<bench::measurement> measurements = display.measurements();
  std::cout << heading << '\n' << baselines;
  for (const auto& [name, reason] : display.omissions()) std::cout << "Skipped " << name << ": " << reason << ".\n";
  bench::print_tables(std::cout, measurements);
  bench::print_goals(std::cout, measurements, !device.is_software);
  if (chart.is_open()) bench::draw_chart(chart, measurements, heading);
  for (const auto& [name, message] : display.failures()) std::cerr << "FAILED " << name << ": " << message << '\n';
  return selected > 0 && display.failures().empty() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Times Sheen beside hand-written code. Progress goes to standard error, the tables to standard output.");
  std::string json;
  choices chosen;
  app.add_option("--json", json, "Also write Google Benchmark's JSON to this file")->type_name("FILE");
  app.add_option("--device", bench::current_settings().vulkan_device, "vulkan (the best one) or vulkan:N");
  app.add_option("--size", chosen.size, "Default: large on a GPU")->check(CLI::IsMember({"small", "large"}));
  app.add_option("--shapes", chosen.shapes, "The constants of the workgroup kernels. Default: gpu on a GPU")
      ->check(CLI::IsMember({"processor", "gpu"}));
  app.add_option("--scale", bench::current_settings().scale, "Give the workloads of stages so many times the elements")
      ->check(CLI::Range(1, 10));
  app.add_option("--chart", chosen.chart, "Also draw the ratios, as SVG")->type_name("FILE");
  app.add_option("--untimed", bench::current_settings().work_log, "Only run and check each, and note its work here")
      ->type_name("FILE");
  app.add_option("--with", chosen.programs, "A baseline that is a program of its own")
      ->type_name("PROGRAM")
      ->allow_extra_args(false);
  app.allow_extras()->footer("Other flags go to Google Benchmark, such as --benchmark_filter=sobel/");
  CLI11_PARSE(app, argc, argv);

  // Interleaving spreads a busy spell over all implementations. The user's flags come later, and win.
  std::vector<std::string> flags{argv[0], "--benchmark_repetitions=9", "--benchmark_min_time=0.2s",
                                 "--benchmark_enable_random_interleaving", "--benchmark_display_aggregates_only"};
  if (!json.empty()) flags.push_back("--benchmark_out=" + json);
  if (!bench::current_settings().work_log.empty()) flags.resize(1);
  flags.append_range(app.remaining());
  const int status = run(flags, chosen);
  benchmark::ClearRegisteredBenchmarks();  // They own devices, which must close before the driver is unloaded.
  return status;
} catch (const std::exception& error) {
  std::cerr << "sheen_bench: " << error.what() << '\n';
  return 1;
}
