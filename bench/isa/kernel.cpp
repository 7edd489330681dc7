#include "isa/kernel.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <fstream>
#include <ranges>
#include <utility>

#include "isa/hot_path.hpp"

namespace bench::isa {
namespace {

/// Sheen and the tuned shaders both learn the size of their subgroups from the first of these specialisation
/// constants. By the second, Sheen rounds a group up to whole ones.
constexpr std::uint32_t subgroup_size_constant = 0, group_size_constant = 1;

struct access_mean {
  double count = 0, bytes = 0;

  void add(const std::vector<int>& widths, double weight) {
    for (const int each : widths) count += weight, bytes += weight * each;
  }
};

/// The first name in the folder that is free.
std::filesystem::path next_listing(const std::filesystem::path& folder) {
  for (int number = 1;; ++number) {
    if (auto path = folder / std::format("{}.txt", number); !exists(path)) return path;
  }
}

/// A marker can keep a driver from unrolling a loop, which then goes without.
template <class Compile> listing marked_like(const listing& plain, const profile& runs, Compile with_markers) {
  std::vector<int> blocks(std::from_range, runs.factors | std::views::keys);
  listing marked = with_markers(blocks);
  const auto loops_of = [&](const listing& code) { return loop_markers(code, runs.factors); };
  if (const std::vector<int> kept = loops_of(marked); kept.size() > loops_of(plain).size()) {
    std::erase_if(blocks,
                  [&](int each) { return runs.factors.at(each).is_loop && !std::ranges::contains(kept, each); });
    marked = with_markers(blocks);
  }
  for (const int marker : loops_of(marked)) {
    if (loops_of(marked).size() <= loops_of(plain).size()) break;
    std::vector<int> fewer = blocks;
    std::erase(fewer, marker);
    listing other = with_markers(fewer);
    if (loops_of(other).size() < loops_of(marked).size()) marked = std::move(other), blocks = std::move(fewer);
  }
  return marked;
}

void count_instructions(const listing& plain, const listing& marked, const profile& runs, double invocations,
                        nlohmann::json& record, std::ostream& annotated) {
  const std::vector<double> weights = block_weights(plain, marked, runs.factors);
  double instructions = 0;
  access_mean loads, stores;
  for (const auto& [block, weight] : std::views::zip(plain.blocks, weights)) {
    instructions += weight * static_cast<double>(block.instructions.size());
    loads.add(block.loads, weight);
    stores.add(block.stores, weight);
    for (const std::string& line : block.instructions) annotated << std::format("{:9.3f} {}\n", weight, line);
  }
  record.update({{"instructions", instructions * invocations},
                 {"is_matched", loop_markers(plain, runs.factors).size() == loop_markers(marked, runs.factors).size()},
                 {"loads", {loads.count * invocations, loads.bytes * invocations}},
                 {"stores", {stores.count * invocations, stores.bytes * invocations}}});
}

}  // namespace

kernel::kernel(words code, pipeline_settings settings, int lavapipe_lanes)
    : module_(std::move(code)),
      settings_(std::move(settings)),
      lavapipe_lanes_(lavapipe_lanes),
      storage_((module_.blocks.size() + 2) * most_subgroups) {
  // The counting code adds to the low half of an address alone.
  constexpr std::size_t row = sizeof(tally) * most_subgroups;
  tallies_ =
      std::span(storage_).subspan((row - (reinterpret_cast<std::uintptr_t>(storage_.data()) % row)) / sizeof(tally));
}

VkPipeline kernel::create_counting(VkDevice lavapipe, VkPipelineLayout layout) const {
  pipeline_settings narrower{.flags = settings_.flags, .constants = settings_.constants};
  if (narrower.constants.contains(subgroup_size_constant)) {
    const std::uint32_t lanes = narrower.constants[subgroup_size_constant] = lavapipe_lanes_;
    narrower.constants[group_size_constant] = (module_.group_size + lanes - 1) / lanes * lanes;
  }
  return create_pipeline(lavapipe, layout, module_.with_counters(tallies_.data()), narrower, 0);
}

void kernel::report(const driver& compiler, const gpu& model, const std::filesystem::path& folder) const {
  if (profile(module_, tallies_, 1).dispatches == 0) return;
  const compiled plain = compile(compiler);
  const profile runs(module_, tallies_, std::max(plain.lanes / lavapipe_lanes_, 1));
  double spills = 0;
  for (const std::string_view name : model.spills) spills += name.empty() ? 0 : plain.statistics.at(std::string(name));

  std::filesystem::path path = next_listing(folder);
  nlohmann::json record{{"listing", path.filename().string()},
                        {"driver", compiler.name},
                        {"dispatches", runs.dispatches},
                        {"bytes", runs.bytes},
                        {"invocations", runs.subgroups * std::max(plain.lanes, lavapipe_lanes_)},
                        {"registers", plain.statistics.at(std::string(model.registers))},
                        {"occupancy", plain.statistics.at(std::string(model.occupancy))},
                        {"spills", spills}};
  std::ofstream annotated(path);
  if (model.syntax.label != nullptr) {
    const listing code(plain.text, model.syntax);
    const auto with_markers = [&](std::span<const int> blocks) {
      return listing(compiler.compile(module_.with_markers(blocks), settings_).text, model.syntax);
    };
    // With 32 lanes, Intel's code has each instruction twice.
    const double lanes = model.name == "intel" && plain.lanes == 32 ? 16 : std::max(plain.lanes, lavapipe_lanes_);
    count_instructions(code, marked_like(code, runs, with_markers), runs, runs.subgroups * lanes, record, annotated);
  } else {
    annotated << plain.text;
  }
  std::ofstream(path.replace_extension("spv"), std::ios::binary)
      .write(reinterpret_cast<const char*>(module_.code.data()), static_cast<std::streamsize>(4 * module_.code.size()));
  std::ofstream(folder / "records.jsonl", std::ios::app) << record << '\n';
}

}  // namespace bench::isa
