// usage: sheen_isa FOLDER
// Prints what the GPUs' compilers have made of each workload, and fails unless the goals hold. FOLDER has a folder for
// each GPU, whose `records.jsonl` has a line for each kernel, and after them one for the program that they belong to.
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "isa/gpus.hpp"

namespace bench::isa {
namespace {

using nlohmann::json;

/// One implementation of a workload, or an example.
struct program {
  std::string workload, implementation;
  double elements = 0;
  std::vector<json> kernels;

  [[nodiscard]] double total(const std::string& pointer) const {
    double sum = 0;
    for (const json& each : kernels) sum += each.value(json::json_pointer(pointer), 0.0);
    return sum;
  }
  [[nodiscard]] double each(const std::string& pointer) const { return total(pointer) / elements; }
  [[nodiscard]] double width(const std::string& access) const {
    return total(access + "/1") / std::max(total(access + "/0"), 1.0);
  }

  [[nodiscard]] double unmatched() const {
    return static_cast<double>(
        std::ranges::count(kernels, false, [](const json& it) { return it.value("is_matched", true); }));
  }

  /// Of the kernel that does most of the work.
  [[nodiscard]] double chiefly(const char* statistic) const {
    const auto work = [](const json& it) { return it.value("instructions", it.at("bytes").get<double>()); };
    return std::ranges::max_element(kernels, {}, work)->at(statistic);
  }
};

std::vector<program> read_programs(const std::filesystem::path& path) {
  std::vector<program> programs;
  std::vector<json> kernels;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const json record = json::parse(line);
    if (!record.contains("workload")) {
      kernels.push_back(record);
    } else if (!kernels.empty()) {
      programs.push_back(
          {record["workload"], record["implementation"], record.value("elements", 0.0), std::exchange(kernels, {})});
    }
  }
  return programs;
}

class goals {
 public:
  void at_most(const std::string& what, double value, double limit) {
    has_any_ = true;
    if (value > limit) misses_.push_back(std::format("{} is {:.3g}, and should be at most {:.3g}", what, value, limit));
  }

  [[nodiscard]] bool print() const {
    for (const std::string& each : misses_) std::cout << "MISSED: " << each << '\n';
    if (misses_.empty() && has_any_) std::cout << "All goals hold.\n";
    return misses_.empty();
  }

 private:
  std::vector<std::string> misses_;
  bool has_any_ = false;
};

void judge_algorithm(const std::string& name, const program& own, goals& judged) {
  static const std::map<std::string, double> bytes{{"reduce", 4.1}, {"scan", 12.5}, {"sort", 50}};
  static const std::map<std::string, double> dispatches{{"reduce", 2}, {"scan", 3}, {"filter", 3}, {"sort", 13}};
  if (bytes.contains(own.workload)) judged.at_most(name + ": bytes", own.each("/bytes"), bytes.at(own.workload));
  if (dispatches.contains(own.workload))
    judged.at_most(name + ": dispatches", own.total("/dispatches"), dispatches.at(own.workload));
}

std::string pair(double own, double tuned, int digits) {
  return std::format(" {:.{}f} / {:.{}f} |", own, digits, tuned, digits);
}

/// For a program that has no tuned shaders beside it.
void print_kernels(const program& only) {
  std::cout
      << "| Listing | Dispatches | Invocations | Instructions for each | Registers | Occupancy | Spills | Bytes |\n"
         "|---|---|---|---|---|---|---|---|\n";
  for (const json& each : only.kernels) {
    const auto number = [&](const char* name) { return each.value(name, 0.0); };
    const std::string instructions =
        each.contains("instructions") ? std::format("{:.0f}", number("instructions") / number("invocations")) : "";
    std::cout << std::format("| {} | {:.0f} | {:.0f} | {} | {:.0f} | {:.0f} | {:.0f} | {:.0f} |\n",
                             each.value("listing", ""), number("dispatches"), number("invocations"), instructions,
                             number("registers"), number("occupancy"), number("spills"), number("bytes"));
  }
}

void print_table(const gpu& model, const std::vector<program>& programs, goals& judged) {
  const bool is_counted = model.syntax.label != nullptr;
  std::cout << std::format("\n## {}: {}\n\n", model.name, programs.front().kernels.front().value("driver", ""));
  if (programs.front().implementation == "example") return print_kernels(programs.front());
  std::cout << (is_counted ? "| Workload | Instructions | Ratio | Load | Store |" : "| Workload |")
            << " Registers | Occupancy | Spills | Dispatches | Bytes |\n"
            << (is_counted ? "|---|---|---|---|" : "|") << "---|---|---|---|---|---|\n";
  double logarithms = 0;
  int count = 0;
  for (const program& own : programs) {
    const std::string name = std::format("{}, {}", model.name, own.workload);
    if (is_counted && own.implementation != "glsl_tuned")
      judged.at_most(name + " (" + own.implementation + "): spills", own.total("/spills"), 0);
    const auto tuned = std::ranges::find_if(
        programs, [&](const program& it) { return it.workload == own.workload && it.implementation == "glsl_tuned"; });
    if (own.implementation != "sheen_vulkan" || tuned == programs.end()) continue;

    std::cout << "| `" << own.workload << "` |";
    if (is_counted) {
      const double ratio = own.total("/instructions") / tuned->total("/instructions");
      std::cout << pair(own.each("/instructions"), tuned->each("/instructions"), 2) << std::format(" {:.2f} |", ratio)
                << pair(own.width("/loads"), tuned->width("/loads"), 0)
                << pair(own.width("/stores"), tuned->width("/stores"), 0);
      judged.at_most(name + ": the kernels whose loops could not be counted", own.unmatched() + tuned->unmatched(), 0);
      logarithms += std::log(ratio);
      ++count;
      judged.at_most(name + ": the ratio of instructions", ratio, 1.4);
      judged.at_most(name + ": the tuned shader's occupancy over Sheen's",
                     tuned->chiefly("occupancy") / own.chiefly("occupancy"), 1.5);
      judge_algorithm(name, own, judged);
    }
    std::cout << pair(own.chiefly("registers"), tuned->chiefly("registers"), 0)
              << pair(own.chiefly("occupancy"), tuned->chiefly("occupancy"), 0)
              << pair(own.total("/spills"), tuned->total("/spills"), 0)
              << pair(own.total("/dispatches"), tuned->total("/dispatches"), 0)
              << pair(own.each("/bytes"), tuned->each("/bytes"), 2) << '\n';
  }
  if (count == 0) return;
  std::cout << std::format("\nGeometric mean of the ratios: {:.2f}\n", std::exp(logarithms / count));
  judged.at_most(std::format("{}: the mean ratio of instructions", model.name), std::exp(logarithms / count), 1.1);
}

}  // namespace
}  // namespace bench::isa

int main(int argc, char** argv) try {
  using namespace bench::isa;
  if (argc != 2) throw std::runtime_error("usage: sheen_isa FOLDER");
  std::cout
      << "These are compilers' output, and no GPU's times. A pair is Sheen's figure, then the tuned shader's.\n"
         "A workload's instructions and bytes are for each element. The widths of accesses are means, in bytes.\n";
  goals judged;
  bool has_any = false;
  for (const gpu& model : gpus) {
    const std::vector<program> programs = read_programs(std::filesystem::path(argv[1]) / model.name / "records.jsonl");
    if (!programs.empty()) print_table(model, programs, judged);
    has_any = has_any || !programs.empty();
  }
  if (!has_any) throw std::runtime_error(std::string("there are no records in ") + argv[1]);
  std::cout << '\n';
  return judged.print() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "sheen_isa: " << error.what() << '\n';
  return 2;
}
