// What Sheen adds to a compilation. In each pair, the first file is the baseline.
#include <benchmark/benchmark.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "build_cost/settings.hpp"
#include "build_cost/sources.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;

bool succeeds(std::vector<std::string> command) {
  std::vector<char*> words(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  pid_t child = 0;
  int status = 1;
  if (posix_spawn(&child, words[0], nullptr, nullptr, words.data(), environ) == 0) waitpid(child, &status, 0);
  return status == 0;
}

struct options {
  bool has_scanner = true;
  const char* optimisation = "-O2";
};

void compile(benchmark::State& state, const fs::path& source, options given) {
  const fs::path report = fs::path(scratch_folder) / "usage.txt";
  std::vector<std::string> command{measure_program, report};
  command.append_range(compile_command);
  if (given.has_scanner) command.emplace_back(scanner_option);
  command.append_range(
      std::vector<std::string>{given.optimisation, "-c", source, "-o", fs::path(scratch_folder) / "object.o"});

  while (state.KeepRunning()) {
    double seconds = 0;
    double bytes = 0;
    if (!succeeds(command) || !(std::ifstream(report) >> seconds >> bytes)) {
      state.SkipWithError(source.string() + " does not compile");
      return;
    }
    state.SetIterationTime(seconds);
    state.counters["peak_megabytes"] = bytes / 1e6;
  }
}

void add(const std::string& name, std::function<fs::path()> source, options given) {
  benchmark::RegisterBenchmark(
      name, [=, source = std::move(source)](benchmark::State& state) { compile(state, source(), given); })
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(3)
      ->Unit(benchmark::kSecond);
}

void add_file(const std::string& name, const fs::path& file, options given = {}) {
  add(name, [file] { return source_folder / file; }, given);
}

// The file is left behind, for whoever wants to profile the generator on it.
void add_generated(const std::string& workload, const std::string& implementation, std::function<std::string()> text,
                   options given = {}) {
  add(
      workload + "/" + implementation,
      [=, text = std::move(text)] {
        fs::path file = fs::path(scratch_folder) / (workload + "_" + implementation + ".cpp");
        std::ofstream(file) << text();
        return file;
      },
      given);
}

bool add_all() {
  add_file("build_sobel/headers_only", "headers_only.cpp");
  add_file("build_sobel/sheen", "sobel_pipeline.cpp");
  for (const int lines : {500, 5000}) {
    const std::string workload = "build_" + std::to_string(lines) + "_lines";
    add_generated(workload, "no_kernel", [lines] { return device_program(lines, use::host); });
    add_generated(workload, "sheen", [lines] { return device_program(lines, use::device); });
  }
  for (const int calls : {50, 500}) {
    const std::string workload = "build_" + std::to_string(calls) + "_calls";
    add_generated(workload, "no_kernel", [calls] { return calls_in_turn(calls, use::host); });
    add_generated(workload, "sheen", [calls] { return calls_in_turn(calls, use::device); });
  }
  add_generated("build_algorithms", "one_stage", [] { return algorithm_program(0, 0); });
  add_generated("build_algorithms", "sheen_plain", [] { return algorithm_program(6, 0); });
  add_generated("build_algorithms", "sheen_fused", [] { return algorithm_program(0, 4); });
  add_file("build_ten_algorithms/headers_only", "headers_only.cpp");
  add_generated("build_ten_algorithms", "sheen", [] { return algorithm_program(6, 4); }, {.optimisation = "-O3"});
  add_generated("build_namespace", "named", [] { return device_program(50, use::device); });
  add_generated("build_namespace", "global", [] { return global_device_program(50); });
  for (const auto& [workload, file] :
       {std::pair{"build_scan", "only_sheen.cpp"}, {"build_scan_unused", "headers_only.cpp"}}) {
    add_file(workload + std::string("/no_scanner"), file, {.has_scanner = false});
    add_file(workload + std::string("/sheen"), file);
  }
  using enum surroundings;
  for (const auto& [workload, around] : {std::pair{"build_stage", nothing},
                                         {"build_stage_long_file", long_file},
                                         {"build_stage_eigen", eigen},
                                         {"build_stage_glm", glm}}) {
    add_generated(workload, "no_kernel", [around] { return one_line_stage(around, use::host); });
    add_generated(workload, "sheen", [around] { return one_line_stage(around, use::device); });
  }
  return true;
}

[[maybe_unused]] const bool added = add_all();

}  // namespace
}  // namespace bench
