// The examples as they are. Their inputs stay on the device from one run to the next.
#include <sheen/array.hpp>
#include <sheen/device.hpp>
#include <string_view>
#include <utility>

#include "mpm/simulation.hpp"
#include "workloads/program_workloads.hpp"

namespace bench::programs {
namespace {

auto simulation(const material_points& job) {
  return [&job, start = sheen::array<examples::mpm::particle>(job.particles)](const sheen::device& device) {
    return examples::mpm::simulate(start, job.world, job.steps, device);
  };
}

auto solver(const sparse_system& job) {
  return [&job, b = sheen::array<double>(job.right_side)](const sheen::device& device) {
    return examples::sparse::solve(job.matrix, b, 0, job.iterations, device).x;
  };
}

auto ranking(const grouped_rows& job) {
  return [keys = sheen::array<int>(job.keys),
          amounts = sheen::array<std::int64_t>(job.amounts)](const sheen::device& device) {
    return examples::groupby::top_groups(keys, amounts, grouped_rows::key_count, grouped_rows::count, device);
  };
}

template <class Workload, auto Make> class program {
 public:
  program(const Workload& job, bool vulkan)
      : device_(sheen::device::open(vulkan ? std::string_view(current_settings().vulkan_device) : "cpu")),
        call_(Make(job)) {}

  void run() {
    output_ = {};
    output_ = call_(device_);
    device_.wait();
  }

  [[nodiscard]] auto result() const { return output_.host(); }

 private:
  sheen::device device_;
  decltype(Make(std::declval<const Workload&>())) call_;
  decltype(call_(device_)) output_;
};

template <class Workload, auto Make> struct on_both {
  entry<Workload, program<Workload, Make>> vulkan{"sheen_vulkan_exact", true}, cpu{"sheen_cpu", false};
};

const on_both<material_points, simulation> mpm_entry;
const on_both<sparse_system, solver> sparse_entry;
const on_both<grouped_rows, ranking> groupby_entry;

}  // namespace
}  // namespace bench::programs
