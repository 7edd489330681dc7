#include "inspect/exporting.hpp"

#include <algorithm>
#include <format>

#include "inspect/c_header.hpp"
#include "inspect/files.hpp"
#include "inspect/listing.hpp"

namespace sheen::inspect {
namespace {

void write_words(const std::filesystem::path& file, std::span<const std::uint32_t> words) {
  write_file(file, {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

std::filesystem::path tables_beside(std::filesystem::path module) { return module.replace_extension(".tables"); }

void write_module(const std::filesystem::path& file, const found_kernel& kernel) {
  write_words(file, kernel.words);
  if (!kernel.tables.words.empty()) write_words(tables_beside(file), kernel.tables.words);
}

}  // namespace

void extract_modules(std::span<const found_kernel> kernels, const std::filesystem::path& folder) {
  for (const found_kernel& kernel : kernels) write_module(folder / (kernel.identifier + ".spv"), kernel);
}

void export_kernels(std::span<const found_kernel> kernels, const std::filesystem::path& folder,
                    const std::string& name) {
  const auto module_file = [&](const std::string& kernel) { return folder / std::format("{}_{}.spv", name, kernel); };
  const std::string header = c_header_for(kernels, name);
  const std::filesystem::path manifest = folder / (name + ".json");
  const std::vector<std::string> earlier = identifiers_in(read_file(manifest));

  for (const found_kernel& kernel : kernels) write_module(module_file(kernel.identifier), kernel);
  for (const std::string& each : earlier) {
    if (each.contains('/')) continue;
    const auto now = std::ranges::find(kernels, each, &found_kernel::identifier);
    if (now == kernels.end()) remove(module_file(each));
    if (now == kernels.end() || now->tables.words.empty()) remove(tables_beside(module_file(each)));
  }
  write_file(manifest, json_for(kernels, std::nullopt));
  // Last, since a build takes it to mean that the rest is there.
  write_file(folder / (name + ".h"), header);
}

}  // namespace sheen::inspect
