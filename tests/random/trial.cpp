#include "trial.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>

#include "batch.hpp"

namespace random_programs {
namespace {

using verdicts = std::vector<std::optional<std::string>>;

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) letter == '\'' ? word += R"('\'')" : word += letter;
  return word + "'";
}

/// Gives whether the command succeeded.
bool run(const workshop& place, const std::string& command, std::vector<std::string>& output) {
  const std::string line = "cd " + shell_word(place.folder) + " && timeout 900 " + command + " >log 2>&1";
  const bool succeeded = std::system(line.c_str()) == 0;  // NOLINT(bugprone-command-processor)
  std::ifstream log(place.folder / "log");
  output.clear();
  for (std::string text; std::getline(log, text);) output.push_back(text);
  return succeeded;
}

/// Blames each error on the first program that it, or the calls that led to it, mention.
void read_errors(const batch& compiled, const std::vector<std::string>& output, verdicts& found) {
  std::string cause;
  for (const std::string& line : output) {
    if (const auto at = line.find("error: "); at != std::string::npos) cause = "invalid " + line.substr(at);
    if (const auto at = line.find(" sheen: "); at != std::string::npos) cause = "refused" + line.substr(at + 7);
    for (auto at = line.find("batch.cpp:"); at != std::string::npos && !cause.empty();
         at = line.find("batch.cpp:", at + 1)) {
      const long number = std::strtol(line.c_str() + at + 10, nullptr, 10);
      const auto after = std::ranges::upper_bound(compiled.first_lines, number);
      if (after == compiled.first_lines.begin() || after == compiled.first_lines.end()) continue;
      auto& verdict = found[after - compiled.first_lines.begin() - 1];
      if (!verdict) verdict = cause;
      cause.clear();
    }
  }
}

void read_reports(const std::vector<std::string>& output, bool shares_kernels, verdicts& found) {
  for (const std::string& line : output) {
    std::istringstream words(line);
    std::string outcome;
    std::string cause;
    std::size_t position = 0;
    if (!(words >> outcome >> position) || (outcome != "pass" && outcome != "fail") || position >= found.size())
      continue;
    std::getline(words >> std::ws, cause);
    // An exception is the whole group's, so it does not say which program is at fault.
    if (!shares_kernels || !cause.starts_with("throws")) found[position] = cause;
  }
}

std::string last_resort(const std::vector<std::string>& output) {
  const auto error = std::ranges::find_if(output, [](const std::string& line) { return line.contains("error"); });
  return "crashes " + (error != output.end() ? *error : "");
}

/// A crash takes the reports that follow with it. A program with kernels of its own can be run again by itself.
void run_rest_alone(const workshop& place, const std::string& command, std::span<const program> programs,
                    verdicts& found) {
  std::vector<std::string> output;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    if (found[i] || programs[i].is_function()) continue;
    run(place, command + " " + std::to_string(i), output);
    read_reports(output, false, found);
    if (!found[i]) found[i] = last_resort(output);
  }
}

/// A program passes if it does so with every instruction set. Unoptimised code has only one.
void run_on_each_target(const workshop& place, std::span<const program> programs, bool shares_kernels, verdicts& found,
                        std::vector<std::string>& output) {
  found.assign(programs.size(), "");
  for (const std::string bits : {"512", "256", "128"}) {
    const std::string command = "env SHEEN_VECTOR_BITS=" + bits + " ./batch";
    verdicts own(programs.size());
    run(place, command, output);
    read_reports(output, shares_kernels, own);
    run_rest_alone(place, command, programs, own);
    for (std::size_t i = 0; i < programs.size(); ++i) {
      if (found[i] == "") found[i] = own[i];
    }
    if (!place.flags.contains("-O")) return;
  }
}

}  // namespace

std::vector<std::string> try_programs(const workshop& place, std::span<const program> programs, int group_size) {
  const batch compiled = make_batch(programs, group_size);
  std::ofstream(place.folder / "batch.cpp") << compiled.source;
  verdicts found(programs.size());
  std::vector<std::string> output;
  const std::string source = shell_word(std::filesystem::absolute(place.folder / "batch.cpp"));
  const bool built = run(
      place,
      shell_word(SHEEN_COMPILER) + " " + source + " -o batch @" + shell_word(SHEEN_COMPILER_FLAGS) + " " + place.flags,
      output);
  if (built)
    run_on_each_target(place, programs, group_size > 1, found, output);
  else
    read_errors(compiled, output, found);
  if (programs.size() == 1 && group_size == 1) return {found[0].value_or(last_resort(output))};

  std::vector<program> open;
  for (std::size_t i = 0; i < programs.size(); ++i)
    if (!found[i]) open.push_back(programs[i]);
  // If that told nothing, halves are tried.
  const std::size_t step = open.size() < programs.size() ? open.size() : (open.size() + 1) / 2;
  std::vector<std::string> later;
  for (std::size_t first = 0; first < open.size(); first += step) {
    const std::span part = std::span(open).subspan(first, std::min(step, open.size() - first));
    later.append_range(try_programs(place, part, built || part.size() == 1 ? 1 : group_size));
  }

  std::vector<std::string> causes;
  auto next = later.begin();
  for (const auto& verdict : found) causes.push_back(verdict ? *verdict : *next++);
  return causes;
}

}  // namespace random_programs
