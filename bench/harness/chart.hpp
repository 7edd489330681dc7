#pragma once

#include <ostream>
#include <string_view>
#include <vector>

#include "harness/ratios.hpp"

namespace bench {

/// In SVG: a row for each workload and a column for each baseline that ran, with Sheen's ratio to it as a bar.
void draw_chart(std::ostream& out, const std::vector<measurement>& measurements, std::string_view caption);

}  // namespace bench
