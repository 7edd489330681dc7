#include "cpu/cpu_backend.hpp"

#include <oneapi/tbb/info.h>

#include <optional>
#include <string>
#include <utility>

#include "checked/interpreter.hpp"
#include "cpu/stages.hpp"
#include "cpu/workgroups.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/verdict.hpp"
#include "trace/trace.hpp"

namespace sheen::detail::cpu {
namespace {

// Fresh memory costs a page fault for every 4 KiB, which is more than most stages do.
constexpr std::size_t idle_memory_limit = std::size_t{1} << 30;

class cpu_backend final : public backend {
 public:
  cpu_backend() : backend(cpu::info()) {}

  std::shared_ptr<buffer> allocate(std::size_t size) override { return make_host_buffer(size, memory_); }
  std::shared_ptr<buffer> allocate_host(std::size_t size) override { return allocate(size); }
  [[nodiscard]] bool can_read(const buffer& candidate) const override { return candidate.host_visible(); }
  std::shared_ptr<buffer> upload(buffer& from, std::size_t size) override { return from.download(size); }

  void dispatch(const launch& work) override {
    if (inherits_violation(work)) return;
    const generator::kernel_description& kernel = work.kernel->describe();
    const trace::span running("kernel", kernel.name, work.extents.count());
    std::optional<contract_violation> violation;
    // The host's build has no checks of bounds, so it runs only once the module has passed them.
    if (kernel.report.exceeds_host && !kernel.report.checks.empty()) violation = checked::find_violation(work);
    if (!violation) {
      message_buffer messages;
      violation = (work.kernel->host_group != nullptr ? run_groups : run_stages)(work, work.output->write(), &messages);
      if (!messages.empty()) messages.write(kernel.name);
    }
    if (violation) work.output->origin = verdict::of(*std::move(violation));
  }

  void submit() override {}
  void finish() override {}

 private:
  std::shared_ptr<host_pool> memory_ = std::make_shared<host_pool>(idle_memory_limit);
};

}  // namespace

device_info info() {
  const int threads = tbb::info::default_concurrency();
  return {.id = "cpu",
          .name = "CPU, " + std::to_string(threads) + (threads == 1 ? " thread" : " threads"),
          .kind = device_kind::cpu};
}

std::shared_ptr<backend> open() { return std::make_shared<cpu_backend>(); }

}  // namespace sheen::detail::cpu
