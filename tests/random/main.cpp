// Writes random programs, or runs them and shrinks those that fail.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>

#include "batch.hpp"
#include "shrink.hpp"
#include "trial.hpp"

namespace random_programs {
namespace {

constexpr int group_size = 10;

struct options {
  std::uint32_t seed = 0;
  int count = 200;
  int batch_size = 100;
  bool shrinks = false;
  program (*make)(std::uint64_t seed) = make_program;
  std::string source;
  workshop place{"build/random", ""};
};

std::vector<program> make_programs(const options& given, int done, int count) {
  const std::uint64_t first = std::uint64_t{given.seed} + done;
  std::vector<program> programs;
  programs.reserve(count);
  for (int i = 0; i < count; ++i) programs.push_back(given.make(first + i));
  return programs;
}

void write(const std::filesystem::path& path, std::span<const program> programs) {
  std::ofstream file(path);
  if (!(file << make_batch(programs, group_size).source).flush())
    throw std::runtime_error("cannot write " + path.string());
}

void report_failure(const options& given, program failing, const std::string& cause) {
  const std::filesystem::path path = given.place.folder / ("seed_" + std::to_string(failing.seed) + ".cpp");
  std::printf("%s: %s\n", path.c_str(), cause.c_str());
  std::fflush(stdout);
  write(path, {&failing, 1});
  if (!given.shrinks) return;
  const std::string kind = cause.substr(0, cause.find(' '));
  failing = shrink(failing, [&](std::span<const program> candidates) {
    std::vector<bool> fails;
    for (const std::string& found : try_programs(given.place, candidates, kind == "differs" ? group_size : 1))
      fails.push_back(found.starts_with(kind));
    return fails;
  });
  write(path, {&failing, 1});
  std::printf("%s", render(failing.text).c_str());
}

int sweep(const options& given) {
  std::filesystem::create_directories(given.place.folder);
  int functions = 0;
  int failures = 0;
  for (int done = 0; done < given.count;) {
    const auto programs = make_programs(given, done, std::min(given.batch_size, given.count - done));
    const std::vector<std::string> causes = try_programs(given.place, programs, group_size);
    for (std::size_t i = 0; i < programs.size(); ++i, ++done) {
      functions += programs[i].function_count;
      failures += !causes[i].empty();
      if (!causes[i].empty()) report_failure(given, programs[i], causes[i]);
    }
    std::printf("%d programs, %d functions, %d failed\n", done, functions, failures);
    std::fflush(stdout);
  }
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace random_programs

int main(int argc, char** argv) try {
  using namespace random_programs;
  CLI::App app(
      "Compares random C++ programs on the CPU, the checked device and each Vulkan device with the host compiler's "
      "build.");
  options given;
  app.option_defaults()->always_capture_default();
  app.add_option("--seed", given.seed, "Of the first program; the others count up");
  app.add_option("--count", given.count, "How many programs")->check(CLI::Range(1, 100'000'000));
  app.add_option("--batch", given.batch_size, "Programs in one translation unit")->check(CLI::Range(1, 10'000));
  app.add_option("--folder", given.place.folder, "Where to compile, and to keep the programs that fail");
  app.add_option("--flags", given.place.flags, "More flags for the compiler");
  CLI::App* kinds = app.add_option_group("Other kinds of program")->require_option(0, 1);
  const auto add_kind = [&](const char* flag, program (*make)(std::uint64_t), const char* description) {
    kinds->add_flag_callback(flag, [&given, make] { given.make = make; }, description);
  };
  add_kind("--narrow", make_narrow_program, "Without 64-bit types, which some devices lack");
  add_kind("--grids", make_grid, "Chains with windows over images and volumes, optimised, and in tiles too");
  add_kind("--loops", make_loops, "Loops whose counter, limit and step have mixed types");
  add_kind("--workgroups", make_workgroup, "Kernels with computed subscripts");
  add_kind("--algorithms", make_algorithm_chain, "Chains of algorithms");
  app.add_flag("--shrink", given.shrinks, "Make each failing program as small as possible");
  app.add_option("--write", given.source, "Only write the programs to this file");
  CLI11_PARSE(app, argc, argv);
  if (given.make == make_grid) given.place.flags = "-O2 " + given.place.flags;
  if (given.source.empty()) return sweep(given);
  write(given.source, make_programs(given, 0, given.count));
} catch (const std::exception& error) {
  std::fprintf(stderr, "random_programs: %s\n", error.what());
  return 2;
}
