#include "cpu/cpu_backend.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cpu/groups.hpp"
#include "cpu/sweep.hpp"
#include "cpu/tiling.hpp"
#include "runtime/cores.hpp"
#include "runtime/diagnostics/trace.hpp"
#include "runtime/diagnostics/verdict.hpp"
#include "runtime/host/processor_backend.hpp"
#include "runtime/memory/planes.hpp"

namespace sheen::detail::cpu {
namespace {

/// A lane's index has 32 bits, where the host's has 64.
bool is_within_reach(const launch& work) {
  std::size_t largest = 0;
  for (const launch_output& each : work.outputs) largest = std::max(largest, each.size());
  for (const launch_argument& each : work.arguments)
    largest = std::max(largest, each.extents.count() * each.element_size);
  return largest >> 31 == 0 || std::cmp_less(largest >> 31, work.kernel->vectors().needs.smallest_scale);
}

class cpu_backend final : public host::processor_backend {
 public:
  cpu_backend() : processor_backend(processor_info()) {}

  [[nodiscard]] bool takes_planes(const launch& work) const override { return is_within_reach(work); }

  [[nodiscard]] bool can_tile(std::span<const launch> chain) const override {
    return gains_by_bands(chain) && std::ranges::all_of(chain, is_within_reach);
  }

  bool dispatch_tiled(std::span<const launch> chain) override {
    std::string names;
    if (trace::is_on()) {
      for (const launch& work : chain) names.append(names.empty() ? "" : "|").append(work.kernel->describe().name);
    }
    const trace::span running("kernel", names, chain.back().extents.count());
    const auto reads_violation = [](const launch& work) {
      return std::ranges::any_of(origins_of(work), [](const auto& origin) { return origin->await() != nullptr; });
    };
    return std::ranges::none_of(chain, reads_violation) && run_in_bands(chain);
  }

 private:
  std::optional<contract_violation> compute(const launch& work) override {
    if (!is_within_reach(work)) return processor_backend::compute(work);
    if (work.kernel->host_group != nullptr) return run_groups(work);
    // Bands do not say where a check failed, so a sweep then runs too.
    if (gains_by_a_band(work) && run_in_bands({&work, 1})) return std::nullopt;
    const std::vector<launch_argument> planned = planned_arguments_of(work);
    launch laid_out = work;
    laid_out.arguments = planned;
    return run_sweeps(laid_out);
  }
};

}  // namespace

std::shared_ptr<backend> open() { return std::make_shared<cpu_backend>(); }

}  // namespace sheen::detail::cpu
