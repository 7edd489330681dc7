#include "harness/chart.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <string>

namespace bench {
namespace {

constexpr int label_width = 120, column_width = 150, header_height = 92, row_height = 22;

// The scale is logarithmic, so that twice as fast and twice as slow are equally long. Bars stop at eight times.
constexpr double doubling_width = 22, most_doublings = 3;

struct comparison {
  std::string_view implementation, baseline;
};

constexpr comparison comparisons[] = {{"sheen_vulkan", "glsl"},      {"sheen_vulkan", "glsl_tuned"},
                                      {"sheen_vulkan", "cuda"},      {"sheen_cpu", "openmp"},
                                      {"sheen_cpu", "openmp_tuned"}, {"sheen_cpu", "opencl"},
                                      {"sheen_cpu", "parallel_std"}, {"sheen_cpu", "ispc"},
                                      {"sheen_cpu", "openblas"},     {"sheen_cpu", "triple_loop"}};

void draw_text(std::ostream& out, int x, int y, std::string_view anchor, std::string_view text) {
  out << std::format(R"(<text x="{}" y="{}" text-anchor="{}">)", x, y, anchor);
  for (const char c : text) out << (c == '&' ? "&amp;" : c == '<' ? "&lt;" : std::string(1, c));
  out << "</text>\n";
}

void draw_box(std::ostream& out, double x, int y, double width, int height, std::string_view colour) {
  out << std::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" fill="{}"/>)", x, y, width, height, colour)
      << '\n';
}

void draw_bar(std::ostream& out, int axis, int top, double ratio) {
  const double length = doubling_width * std::clamp(std::log2(ratio), -most_doublings, most_doublings);
  const bool slower = ratio > 1;
  draw_box(out, axis + std::min(length, 0.0), top + 4, std::abs(length), row_height - 8,
           slower ? "#d55e00" : "#0072b2");
  draw_text(out, axis + (slower ? -5 : 5), top + 15, slower ? "end" : "start", std::format("{:.2f}", ratio));
}

}  // namespace

void draw_chart(std::ostream& out, const std::vector<measurement>& measurements, std::string_view caption) {
  const auto ratio = [&](std::string_view workload, const comparison& c) {
    return ratio_of(workload, c.implementation, c.baseline, measurements);
  };
  std::vector<comparison> columns;
  for (const comparison& c : comparisons) {
    if (std::ranges::any_of(measurements, [&](const measurement& m) { return ratio(m.workload, c).has_value(); }))
      columns.push_back(c);
  }
  std::vector<std::string_view> rows;
  for (const measurement& m : measurements) {
    const bool compared = std::ranges::any_of(columns, [&](const auto& c) { return ratio(m.workload, c).has_value(); });
    if (compared && !std::ranges::contains(rows, m.workload)) rows.emplace_back(m.workload);
  }

  const int width = label_width + column_width * std::max(static_cast<int>(columns.size()), 5);
  const int bottom = header_height + row_height * static_cast<int>(rows.size());
  out << std::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                     R"(font-family="sans-serif" font-size="12">)",
                     width, bottom + 10)
      << '\n';
  draw_box(out, 0, 0, width, bottom + 10, "white");
  draw_text(out, 10, 20, "start",
            "Sheen's time over the baseline's, on a logarithmic scale. To the left, Sheen is faster.");
  draw_text(out, 10, 38, "start", caption);
  for (int y = header_height; const std::string_view workload : rows) {
    if ((y - header_height) / row_height % 2 == 0) draw_box(out, 0, y, width, row_height, "#f2f2f2");
    draw_text(out, 10, y + 15, "start", workload);
    y += row_height;
  }
  for (int axis = label_width + column_width / 2; const comparison& c : columns) {
    draw_text(out, axis, header_height - 24, "middle", std::string(c.implementation) + " /");
    draw_text(out, axis, header_height - 9, "middle", c.baseline);
    for (int y = header_height; const std::string_view workload : rows) {
      if (const auto found = ratio(workload, c)) draw_bar(out, axis, y, *found);
      y += row_height;
    }
    draw_box(out, axis - 0.5, header_height, 1, bottom - header_height, "#555555");
    axis += column_width;
  }
  out << "</svg>\n";
}

}  // namespace bench
