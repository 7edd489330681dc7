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

// Returns a line that says what is being measured.
std::string choose_device_and_size(const std::string& size) {
  bench::settings& settings = bench::current_settings();
  const bench::vulkan_device device = bench::find_vulkan_device(settings.vulkan_device);
  settings.vulkan_name = device.name;
  settings.large = size.empty() ? !device.is_software : size == "large";

  const std::string sizes = settings.large ? "large" : "small";
  benchmark::AddCustomContext("vulkan_device", device.name);
  benchmark::AddCustomContext("sizes", sizes);
  return "Vulkan device: " + device.name + (device.is_software ? ", a software driver and not a GPU" : "") + ". " +
         std::to_string(benchmark::CPUInfo::Get().num_cpus) + " processor cores, " + sizes + " sizes.";
}

int run(std::vector<std::string> flags, const std::string& size) {
  const bool to_file =
      std::ranges::any_of(flags, [](const auto& flag) { return flag.starts_with("--benchmark_out="); });
  std::vector<char*> words;
  words.reserve(flags.size());
  for (std::string& flag : flags) words.push_back(flag.data());
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
  if (benchmark::ReportUnrecognizedArguments(count, words.data())) return 2;
  const std::string heading = choose_device_and_size(size);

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
  std::string size;
  app.add_option("--json", json, "Also write Google Benchmark's JSON to this file")->type_name("FILE");
  app.add_option("--device", bench::current_settings().vulkan_device, "vulkan (the best one) or vulkan:N");
  app.add_option("--size", size, "Default: large on a GPU")->check(CLI::IsMember({"small", "large"}));
  app.allow_extras()->footer("Other flags go to Google Benchmark, such as --benchmark_filter=sobel/");
  CLI11_PARSE(app, argc, argv);

  // Interleaving spreads a busy spell over all implementations. The user's flags come later, and win.
  std::vector<std::string> flags{argv[0], "--benchmark_repetitions=9", "--benchmark_min_time=0.2s",
                                 "--benchmark_enable_random_interleaving", "--benchmark_display_aggregates_only"};
  if (!json.empty()) flags.push_back("--benchmark_out=" + json);
  flags.append_range(app.remaining());
  const int status = run(flags, size);
  benchmark::ClearRegisteredBenchmarks();  // They own devices, which must close before the driver is unloaded.
  return status;
} catch (const std::exception& error) {
  std::cerr << "sheen_bench: " << error.what() << '\n';
  return 1;
}
