#include "runtime/itinerary.hpp"

#include <algorithm>
#include <format>
#include <string_view>
#include <utility>

#include "runtime/counted.hpp"
#include "runtime/shape.hpp"

namespace sheen::detail {
namespace {

std::string counted_bytes(std::uint64_t count) { return counted(count, "byte"); }

std::string why_stored_for_a_window(const itinerary& run, const waypoint& stop) {
  if (run.is_cpu) return "a window reads it, and bands would not pay for such an array";
  if (stop.kernel->recomputes()) return "a window reads it, and a kernel computes at most one producer again";
  if (stop.could_be_recomputed) return "a window reads it, and computing it for each neighbour would cost more";
  return "a window reads it, and only a cheap function of one element, or of a window along other axes, can be "
         "computed again for each neighbour";
}

std::string why_stored(const itinerary& run, const waypoint& stop) {
  switch (stop.kernel->end) {
    case fusion_end::result: return "it is the result";
    case fusion_end::window: return why_stored_for_a_window(run, stop);
    case fusion_end::gather: return "its reader may take any element of it, or takes it as a scalar";
    case fusion_end::own_extents: return "its reader has extents of its own";
    case fusion_end::parts: return "each part of its tuples is read by itself";
    case fusion_end::argument: return "both a step and that step's argument read it";
    case fusion_end::repeat: return "a repeat starts, turns or ends here";
    case fusion_end::workgroup_kernel: return "a workgroup kernel may read any element of it";
    case fusion_end::algorithm: return "the algorithm after it needs it as an array";
    case fusion_end::host_step: return "the host reads it";
    case fusion_end::shader: return "a shader may write any element of it";
    case fusion_end::unknown: break;
  }
  return "a workgroup kernel may write any element of it";
}

std::string heading_of(const waypoint& stop) {
  if (stop.element_size == 0) return stop.name;
  const std::string count = stop.extents.rank == 0 ? "one value" : to_string(stop.extents) + " elements";
  return std::format("{}: {} of {}", stop.name, count, counted_bytes(stop.element_size));
}

std::vector<std::string> remarks_on(const itinerary& run, const waypoint& stop) {
  if (stop.kernel == nullptr) return {};
  std::vector<std::string> lines;
  if (const auto joints = std::ranges::count(stop.name, '|'); joints > 0) {
    const bool recomputes = stop.kernel->recomputes();
    lines.push_back(std::format("{} steps are fused{}", joints + 1,
                                recomputes ? ", and what the window reads is computed again for each neighbour" : ""));
  }
  lines.push_back(std::format("{}, {} read, {} written", counted(stop.launches, "launch", "es"),
                              counted_bytes(stop.bytes_read), counted_bytes(stop.bytes_written)));
  if (stop.exceeds_memory) lines.emplace_back("exceeds the device's memory, so it runs in tiles");
  if (stop.kept_in_cache > 0) {
    const std::string when =
        stop.kept_in_cache < stop.launches ? std::format(" after {} launches", stop.kept_in_cache) : "";
    lines.push_back(std::format("not stored{}: a window reads it a band at a time, from the cache", when));
  } else {
    lines.push_back(
        std::format("stored{}, because {}", stop.has_planes ? " field by field" : "", why_stored(run, stop)));
  }
  return lines;
}

std::string summary_of(const itinerary& run) {
  waypoint all;
  for (const waypoint& stop : run.waypoints) {
    all.launches += stop.launches;
    all.bytes_read += stop.bytes_read;
    all.bytes_written += stop.bytes_written;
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

std::string as_text(const itinerary& run) {
  std::string text = summary_of(run) + "\n";
  for (std::size_t at = 0; const waypoint& stop : run.waypoints) {
    text += std::format("#{} {}", ++at, heading_of(stop));
    for (const char* before = ", from"; const std::size_t source : stop.sources)
      text += std::format("{} #{}", std::exchange(before, " and"), source + 1);
    text += '\n';
    for (const std::string& line : remarks_on(run, stop)) text += "   " + line + "\n";
  }
  for (const std::string& line : run.assumptions) text += line + "\n";
  return text;
}

std::string as_graphviz(const itinerary& run) {
  std::string caption = label_line(summary_of(run));
  for (const std::string& line : run.assumptions) caption += label_line(line);
  std::string text = std::format("digraph chain {{\n  label=\"{}\";\n", caption);
  for (std::size_t at = 0; const waypoint& stop : run.waypoints) {
    std::string label = label_line(heading_of(stop));
    for (const std::string& line : remarks_on(run, stop)) label += label_line(line);
    text += std::format("  n{} [shape=box, style={}, label=\"{}\"];\n", ++at,
                        stop.kernel != nullptr ? "filled" : "rounded", label);
    for (const std::size_t source : stop.sources) text += std::format("  n{} -> n{};\n", source + 1, at);
  }
  return text + "}\n";
}

}  // namespace sheen::detail
