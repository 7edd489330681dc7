#include "cpu/cpu_backend.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cpu/band.hpp"
#include "cpu/tiling.hpp"
#include "runtime/cores.hpp"
#include "runtime/diagnostics/trace.hpp"
#include "runtime/diagnostics/verdict.hpp"
#include "runtime/host/stages.hpp"
#include "runtime/host/workgroups.hpp"
#include "runtime/interpreter/interpreter.hpp"
#include "runtime/memory/host_memory.hpp"
#include "runtime/memory/planes.hpp"

namespace sheen::detail::cpu {
namespace {

// Fresh memory costs a page fault for every 4 KiB, which is more than most stages do.
constexpr std::size_t idle_memory_limit = std::size_t{1} << 30;

std::optional<contract_violation> interpret(launch work) {
  const std::vector<launch_argument> planned = planned_arguments_of(work);
  work.arguments = planned;
  return interpreter::find_violation(work);
}

std::optional<contract_violation> run_host_code(const launch& work) {
  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  // The host's build has no checks of bounds, and may end the process, so it runs only once the module has passed.
  if (kernel.report.exceeds_host && !kernel.report.checks.empty()) {
    if (auto violation = interpret(work)) return violation;
  }
  const std::vector<launch_argument> packed = packed_arguments(work);
  launch on_host = work;
  on_host.arguments = packed;
  host::message_buffer messages;
  std::optional<contract_violation> violation;
  try {
    violation = (work.kernel->host_group != nullptr ? host::run_groups : host::run_stages)(on_host, &messages);
  } catch (...) {
    // Only the module knows the line of a `throw`.
    if (kernel.report.has(check_kind::error_path)) violation = interpret(work);
    if (!violation) throw;
  }
  if (!messages.empty()) messages.write(kernel.name);
  return violation;
}

class cpu_backend final : public backend {
 public:
  cpu_backend() : backend(processor_info()) {}

  std::shared_ptr<buffer> allocate(std::size_t size) override { return make_host_buffer(size, memory_); }
  std::shared_ptr<buffer> allocate_host(std::size_t size) override { return allocate(size); }
  [[nodiscard]] bool can_read(const buffer& candidate) const override { return candidate.host_visible(); }
  std::shared_ptr<buffer> upload(buffer& from, std::size_t size) override { return from.download(size); }

  void dispatch(const launch& work) override {
    if (inherits_violation(work)) return;
    const trace::span running("kernel", work.kernel->describe().name, work.extents.count());
    // Bands do not say where a check failed, so the plain loop then runs too.
    if ((vector_kernel_for(work) != nullptr || gains_by_a_band(work)) && run_in_bands({&work, 1})) return;
    if (std::optional<contract_violation> violation = run_host_code(work))
      set_origin(work, verdict::of(*std::move(violation)));
  }

  [[nodiscard]] bool takes_planes(const launch& work) const override { return vector_kernel_for(work) != nullptr; }
  [[nodiscard]] bool can_tile(std::span<const launch> chain) const override { return gains_by_bands(chain); }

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

  void free_idle_memory() noexcept override { memory_->clear(); }
  void submit() override {}
  void finish() override {}

 private:
  std::shared_ptr<host_pool> memory_ = std::make_shared<host_pool>(idle_memory_limit);
};

}  // namespace

std::shared_ptr<backend> open() { return std::make_shared<cpu_backend>(); }

}  // namespace sheen::detail::cpu
