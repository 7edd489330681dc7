#include <benchmark/benchmark.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "harness/devices.hpp"
#include "harness/registry.hpp"
#include "harness/report.hpp"

namespace {

// Empty where the device decides.
struct choices {
  std::string size, shapes;
};

// Returns a line that says what is being measured.
std::string apply(const choices& chosen) {
  bench::settings& settings = bench::current_settings();
  const bench::vulkan_device device = bench::find_vulkan_device(settings.vulkan_device);
  settings.vulkan_name = device.name;
  settings.large = chosen.size.empty() ? !device.is_software : chosen.size == "large";
  settings.gpu_shapes = chosen.shapes.empty() ? !device.is_software : chosen.shapes == "gpu";

  const std::string sizes = settings.large ? "large" : "small";
  benchmark::AddCustomContext("vulkan_device", device.name);
  benchmark::AddCustomContext("sizes", sizes);
  benchmark::AddCustomContext("shapes", settings.gpu_shapes ? "gpu" : "processor");
  return "Vulkan device: " + device.name + (device.is_software ? ", a software driver and not a GPU" : "") + ". " +
         std::to_string(benchmark::CPUInfo::Get().num_cpus) + " processor cores, " + sizes + " sizes.";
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
  const std::string heading = apply(chosen);

  benchmark::JSONReporter json;
  bench::recorder file(json);
  bench::recorder display(*benchmark::CreateDefaultDisplayReporter());
  display.SetOutputStream(&std::cerr);
  const std::size_t selected = benchmark::RunSpecifiedBenchmarks(&display, to_file ? &file : nullptr);

  if (const auto measurements = display.measurements(); !measurements.empty()) {
    std::cout << heading << '\n';
    bench::print_tables(std::cout, measurements);
  }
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
  app.allow_extras()->footer("Other flags go to Google Benchmark, such as --benchmark_filter=sobel/");
  CLI11_PARSE(app, argc, argv);

  // Interleaving spreads a busy spell over all implementations. The user's flags come later, and win.
  std::vector<std::string> flags{argv[0], "--benchmark_repetitions=9", "--benchmark_min_time=0.2s",
                                 "--benchmark_enable_random_interleaving", "--benchmark_display_aggregates_only"};
  if (!json.empty()) flags.push_back("--benchmark_out=" + json);
  flags.append_range(app.remaining());
  const int status = run(flags, chosen);
  benchmark::ClearRegisteredBenchmarks();  // They own devices, which must close before the driver is unloaded.
  return status;
} catch (const std::exception& error) {
  std::cerr << "sheen_bench: " << error.what() << '\n';
  return 1;
}
