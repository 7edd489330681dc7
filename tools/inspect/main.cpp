// sheen-inspect: shows, checks and exports the kernels in a built file.
#include <algorithm>
#include <exception>
#include <format>
#include <iostream>
#include <stdexcept>

#include "inspect/devices.hpp"
#include "inspect/exporting.hpp"
#include "inspect/kernels.hpp"
#include "inspect/listing.hpp"
#include "inspect/modules.hpp"
#include "inspect/request.hpp"

namespace sheen::inspect {
namespace {

std::vector<found_kernel> chosen_kernels(const request& asked) {
  std::vector<found_kernel> kernels = find_kernels(asked.files);
  if (asked.kernels.empty()) return kernels;
  std::string all;
  for (const found_kernel& kernel : kernels) all += (all.empty() ? "" : ", ") + kernel.identifier;
  for (const std::string& name : asked.kernels) {
    if (std::ranges::contains(kernels, name, &found_kernel::name)) continue;
    if (std::ranges::contains(kernels, name, &found_kernel::identifier)) continue;
    throw std::runtime_error(std::format("there is no kernel '{}'; there are: {}", name, all.empty() ? "none" : all));
  }
  std::erase_if(kernels, [&](const found_kernel& kernel) {
    return !std::ranges::contains(asked.kernels, kernel.name) &&
           !std::ranges::contains(asked.kernels, kernel.identifier);
  });
  return kernels;
}

void validate(std::span<const found_kernel> kernels) {
  std::string message;
  for (const found_kernel& kernel : kernels) {
    const std::string faults = faults_of(kernel);
    if (faults.empty()) continue;
    message += std::format("{}the module of '{}' is not valid: {}", message.empty() ? "" : "\n", kernel.name, faults);
  }
  if (!message.empty()) throw std::runtime_error(message);
}

/// The user's, and Sheen's own headers where they are installed beside this program.
std::vector<std::filesystem::path> source_roots(const request& asked) {
  std::vector<std::filesystem::path> roots = asked.sources;
  if (roots.empty()) roots.emplace_back(".");
  std::error_code unknown;
  const auto headers = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path() / SHEEN_HEADERS;
  if (exists(headers, unknown)) roots.push_back(headers);
  return roots;
}

void print_code(std::span<const found_kernel> kernels, const request& asked) {
  const auto sources = asked.disassembles ? std::optional<source_finder>(source_roots(asked)) : std::nullopt;
  for (const found_kernel& kernel : kernels) {
    if (asked.prints_ir && kernel.ir.empty())
      throw std::runtime_error(
          std::format("the IR of '{}' was not kept: compile its file with -DSHEEN_KEEP_IR", kernel.name));
    if (asked.prints_ir) std::cout << "// " << kernel.name << '\n' << kernel.ir << '\n';
    if (sources) std::cout << disassemble(kernel, *sources) << '\n';
  }
}

void carry_out(const request& asked) {
  const std::vector<found_kernel> kernels = chosen_kernels(asked);
  const bool acts = asked.prints_ir || asked.disassembles || asked.validates || asked.extract_to || asked.export_to;
  if (kernels.empty() && !asked.files.empty() && (acts || asked.asks_devices)) {
    throw std::runtime_error(std::format(
        "'{}' {} no kernels. A kernel is kept if a chain runs it, or after `template struct sheen::exported<f>;`. "
        "Those of a shared library are in that library",
        asked.files.front().string(), asked.files.size() > 1 ? "and the others hold" : "holds"));
  }
  // An invalid module is worth a look, so what shows one comes before the check.
  if (asked.extract_to) extract_modules(kernels, *asked.extract_to);
  if (asked.prints_ir || asked.disassembles) print_code(kernels, asked);
  if (asked.validates || asked.export_to) validate(kernels);
  if (asked.export_to) export_kernels(kernels, *asked.export_to, asked.export_name);

  std::optional<std::vector<device_answer>> devices;
  if (asked.asks_devices) devices = ask_devices(kernels);
  if (asked.as_json) {
    std::cout << json_for(kernels, devices);
  } else if (devices) {
    std::cout << list_devices(*devices, !kernels.empty());
  } else if (!acts) {
    std::cout << list_kernels(kernels);
  } else if (asked.validates && !asked.disassembles && !asked.prints_ir) {
    std::cout << kernels.size() << " module(s), all valid\n";
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to the standard output");
}

}  // namespace
}  // namespace sheen::inspect

int main(int argc, char** argv) {
  try {
    sheen::inspect::carry_out(sheen::inspect::parse_request(argc, argv));
  } catch (const std::exception& failure) {
    std::cerr << "sheen-inspect: " << failure.what() << '\n';
    return 1;
  }
}
