// Runs test stages on Vulkan and the CPU back end, and compares each assertion with the host compiler's build of the
// same function.
#pragma once

#include <sheen/sheen.hpp>

#include <meta>
#include <string>
#include <string_view>
#include <vector>

#include "language/probe.hpp"

namespace language_test {

using on_host = probe (*)(probe);
using on_device = sheen::array<probe> (*)(const sheen::array<probe>&, const sheen::device&);

/// A line for each source line on which the two differ, over a spread of inputs.
std::string differences(std::string_view name, on_host host, on_device device);

template <auto Stage> std::string differences_of(std::string_view name) {
  return differences(name, Stage, [](const sheen::array<probe>& probes, const sheen::device& device) {
    return (probes | sheen::step<Stage>()).run(device);
  });
}

consteval std::vector<std::meta::info> stages_in(std::meta::info space) {
  std::vector<std::meta::info> stages;
  for (const std::meta::info member : members_of(space, std::meta::access_context::unchecked())) {
    if (is_function(member) && !annotations_of(member).empty()) stages.push_back(member);
  }
  return stages;
}

/// The differences of every stage in a namespace.
template <std::meta::info Space> std::string differences() {
  static_assert(!stages_in(Space).empty());
  std::string report;
  template for (constexpr std::meta::info stage : std::define_static_array(stages_in(Space))) {
    report += differences_of<&[:stage:]>(identifier_of(stage));
  }
  return report;
}

}  // namespace language_test
