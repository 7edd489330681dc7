// The workloads for workgroup kernels, which are those of the examples.
#include <functional>
#include <sheen/array.hpp>
#include <sheen/device.hpp>
#include <type_traits>

#include "kernels/kernels.hpp"
#include "workloads/group_workloads.hpp"

namespace bench {
namespace {

namespace kernels = examples::kernels;
using kernels::target;

template <class T> sheen::array<T, 2> square(const std::vector<T>& values, int size) { return {values, size, size}; }

// Each gives a function that does the job on a target, and owns the inputs, which thus stay on the device.

auto prepare(const reverse& job) { return std::bind_front(kernels::reverse, sheen::array<int>(job.values)); }
auto prepare(const transpose& job) { return std::bind_front(kernels::transpose, square(job.values, job.size)); }

auto prepare(const matmul& job) {
  return std::bind_front(kernels::multiply, square(job.left, job.size), square(job.right, job.size));
}

auto prepare(const hotspot& job) {
  return std::bind_front(kernels::hotspot, square(job.temperature, job.size), square(job.power, job.size),
                         hotspot::chip, hotspot::steps);
}

auto prepare(const pathfinder& job) {
  return std::bind_front(kernels::pathfinder, sheen::array<int, 2>(job.wall, pathfinder::rows, job.columns));
}

auto prepare(const nw& job) {
  return [down = sheen::array<int>(job.down), across = sheen::array<int>(job.across),
          similarity = square(job.similarity, nw::letters),
          scores = sheen::array<int, 2>(job.length, job.length)](const target& on) mutable {
    return scores = kernels::needleman_wunsch(down, across, similarity, nw::gap, std::move(scores), on);
  };
}

template <class Workload> class on_target {
 public:
  on_target(const Workload& job, bool vulkan, bool fast_math)
      : target_{sheen::device::open(vulkan ? current_settings().vulkan_device : "cpu"),
                vulkan && current_settings().gpu_shapes, fast_math},
        job_(prepare(job)) {}

  void run() {
    output_ = {};
    output_ = job_(target_);
    target_.device.wait();
  }

  [[nodiscard]] auto result() const { return output_.host(); }

 private:
  using function = decltype(prepare(std::declval<const Workload&>()));
  target target_;
  function job_;
  std::invoke_result_t<function&, target> output_;
};

template <class Workload> struct group_entries {
  group_entries() {
    using add = entry<Workload, on_target<Workload>>;
    add("sheen_vulkan", true, true);
    if (std::is_floating_point_v<typename Workload::element>) add("sheen_vulkan_exact", true, false);
    add("sheen_cpu", false, false);
  }
};

const group_entries<reverse> reverse_entries;
const group_entries<transpose> transpose_entries;
const group_entries<matmul> matmul_entries;
const group_entries<hotspot> hotspot_entries;
const group_entries<pathfinder> pathfinder_entries;
const group_entries<nw> nw_entries;

}  // namespace
}  // namespace bench
