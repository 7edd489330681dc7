#include "runtime/graph/explanation.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <string_view>
#include <utility>

#include "runtime/diagnostics/counted.hpp"
#include "runtime/memory/shape.hpp"

namespace sheen::detail {
namespace {

std::string counted_bytes(std::uint64_t count) { return counted(count, "byte"); }

std::string why_stored_for_a_window(const explained_run& run, const explained_node& it) {
  if (run.is_cpu) return "a window reads it, and bands would not pay for such an array";
  if (it.recomputes) return "a window reads it, and a kernel computes at most one producer again";
  return "a window reads it, and only a cheap function of one element, or of a window along other axes, can be "
         "computed again for each neighbour";
}

std::string why_stored(const explained_run& run, const explained_node& it) {
  switch (it.kernel->stored) {
    case stored_for::result: return "it is the result";
    case stored_for::window: return why_stored_for_a_window(run, it);
    case stored_for::gather: return "its reader may take any element of it, or takes it as a scalar";
    case stored_for::own_extents: return "its reader has extents of its own";
    case stored_for::several_kernels: return "several kernels read it";
    case stored_for::repeat: return "a repeat starts, turns or ends here";
    case stored_for::workgroup_kernel: return "a workgroup kernel may read any element of it";
    case stored_for::algorithm: return "the algorithm after it needs it as an array";
    case stored_for::host_step: return "the host reads it";
    case stored_for::shader: return "a shader may write any element of it";
    case stored_for::nothing: break;
  }
  return "a workgroup kernel may write any element of it";
}

std::string array_text(const shape& extents, std::size_t element_size) {
  return std::format("{} of {}", extents.rank == 0 ? "one value" : to_string(extents) + " elements",
                     counted_bytes(element_size));
}

std::string heading_of(const explained_node& it) {
  if (it.element_size == 0) return it.name;
  std::string text = it.name + ": " + array_text(it.extents, it.element_size);
  for (const auto& [extents, size] : it.further_outputs) text += " and " + array_text(extents, size);
  return text;
}

/// With one lane, a program's first remark says why.
void add_vector_remarks(const vector_abi::program& code, std::vector<std::string>& lines) {
  const bool is_scalar = code.needs.most_lanes == 1;
  std::string first = is_scalar ? "not vectorised, " : "vectorised with " + counted(code.lanes(), "lane");
  if (code.entry != nullptr && !is_scalar) first += std::format(" in {}-bit registers", 8 * code.vector_size);
  const std::size_t start = lines.size();
  lines.push_back(first);
  for (bool goes_on = is_scalar; const auto remark : std::views::split(std::string_view(code.remarks), '\n')) {
    if (std::exchange(goes_on, false))
      lines[start].append_range(remark);
    else if (!remark.empty())
      lines.emplace_back(std::from_range, remark);
  }
  if (code.entry == nullptr)
    lines[start] += std::format(", and its {} are interpreted: the file is not optimised, or they are too many",
                                counted(code.code.size(), "instruction"));
}

std::vector<std::string> remarks_on(const explained_run& run, const explained_node& it) {
  if (it.kernel == nullptr) return {};
  std::vector<std::string> lines;
  if (const auto joints = std::ranges::count(it.name, '|'); joints > 0) {
    lines.push_back(
        std::format("{} steps are fused{}", joints + 1,
                    it.recomputes ? ", and what the window reads is computed again for each neighbour" : ""));
  }
  lines.push_back(std::format("{}, {} read, {} written", counted(it.launches, "launch", "es"),
                              counted_bytes(it.bytes_read), counted_bytes(it.bytes_written)));
  if (it.exceeds_memory) lines.emplace_back("exceeds the device's memory, so it runs in tiles");
  if (it.kept_in_cache > 0) {
    const std::string when = it.kept_in_cache < it.launches ? std::format(" after {} launches", it.kept_in_cache) : "";
    lines.push_back(std::format("not stored{}: a window reads it a band at a time, from the cache", when));
  } else {
    lines.push_back(std::format("stored{}, because {}", it.has_planes ? " field by field" : "", why_stored(run, it)));
  }
  if (run.has_vectors && it.kernel->vectors != nullptr) add_vector_remarks(it.kernel->vectors(), lines);
  return lines;
}

std::string summary_of(const explained_run& run) {
  explained_node all;
  for (const explained_node& it : run.nodes) {
    all.launches += it.launches;
    all.bytes_read += it.bytes_read;
    all.bytes_written += it.bytes_written;
  }
  return std::format("On {}: {}, {} read, {} written", run.device, counted(all.launches, "launch", "es"),
                     counted_bytes(all.bytes_read), counted_bytes(all.bytes_written));
}

/// One left-aligned line of a label.
std::string label_line(std::string_view text) {
  std::string line;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') line += '\\';
    line += letter;
  }
  return line + "\\l";
}

}  // namespace

std::string as_text(const explained_run& run) {
  std::string text = summary_of(run) + "\n";
  for (std::size_t at = 0; const explained_node& it : run.nodes) {
    text += std::format("#{} {}", ++at, heading_of(it));
    for (const char* before = ", from"; const std::size_t source : it.sources)
      text += std::format("{} #{}", std::exchange(before, " and"), source + 1);
    text += '\n';
    for (const std::string& line : remarks_on(run, it)) text += "   " + line + "\n";
  }
  for (const std::string& line : run.assumptions) text += line + "\n";
  return text;
}

std::string as_graphviz(const explained_run& run) {
  std::string caption = label_line(summary_of(run));
  for (const std::string& line : run.assumptions) caption += label_line(line);
  std::string text = std::format("digraph chain {{\n  label=\"{}\";\n", caption);
  for (std::size_t at = 0; const explained_node& it : run.nodes) {
    std::string label = label_line(heading_of(it));
    for (const std::string& line : remarks_on(run, it)) label += label_line(line);
    text += std::format("  n{} [shape=box, style={}, label=\"{}\"];\n", ++at,
                        it.kernel != nullptr ? "filled" : "rounded", label);
    for (const std::size_t source : it.sources) text += std::format("  n{} -> n{};\n", source + 1, at);
  }
  return text + "}\n";
}

}  // namespace sheen::detail
