#include "cpu/cpu_backend.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <string>

#include "cpu/sweep.hpp"
#include "cpu/workgroups.hpp"
#include "runtime/host_memory.hpp"

namespace sheen::detail::cpu {
namespace {

// Fresh memory costs a page fault for every 4 KiB, which is more than most stages do.
constexpr std::size_t idle_memory_limit = std::size_t{1} << 30;

// A stage's cost is unknown, so even a small array is shared out; but a task need never be smaller than this.
constexpr std::size_t largest_grain = 16384;
constexpr std::size_t tasks_for_each_thread = 4;

class cpu_backend final : public backend {
 public:
  cpu_backend() : backend(cpu::info()) {}

  std::shared_ptr<buffer> allocate(std::size_t size) override { return make_host_buffer(size, memory_); }
  std::shared_ptr<buffer> allocate_host(std::size_t size) override { return allocate(size); }
  [[nodiscard]] bool can_read(const buffer& candidate) const override { return candidate.host_visible(); }
  std::shared_ptr<buffer> upload(buffer& from, std::size_t size) override { return from.download(size); }

  void dispatch(const launch& work) override {
    if (work.kernel->host_group != nullptr) {
      run_groups(work, work.output->write());
      return;
    }
    const sweep elements(work);
    const std::size_t count = work.extents.count();
    std::byte* output = work.output->write();
    if (count == 1) {
      elements.compute(0, 1, output);
      return;
    }
    const std::size_t grain = std::clamp<std::size_t>(count / (tasks_for_each_thread * threads_), 1, largest_grain);
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain), [&](const auto& part) {
      elements.compute(part.begin(), part.end(), output + (part.begin() * work.kernel->element_size));
    });
  }

  void submit() override {}
  void finish() override {}

 private:
  std::shared_ptr<host_pool> memory_ = std::make_shared<host_pool>(idle_memory_limit);
  std::size_t threads_ = tbb::info::default_concurrency();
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
