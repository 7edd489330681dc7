#include "algorithms/power_iteration.hpp"
#include "sheen/entries.hpp"
#include "workloads/algorithm_workloads.hpp"

namespace bench::algorithms {

bool is_positive(int x) { return x > 0; }

auto summed(const reduce& job) { return sheen::sum(sheen::array<int>(job.values)); }
auto scanned(const scan& job) { return sheen::inclusive_scan(sheen::array<int>(job.values)); }
auto filtered(const filter& job) { return sheen::filter<is_positive>(sheen::array<int>(job.values)); }
auto sorted(const sort& job) { return sheen::sort(sheen::array<int>(job.values)); }

class iterated {
 public:
  iterated(const power_iteration& job, bool vulkan)
      : device_(open_device(vulkan)), matrix_(job.matrix, job.size, job.size) {}
  void run() { vector_ = examples::power_iteration(matrix_, power_iteration::settled, device_); }
  [[nodiscard]] auto result() const { return vector_.host(); }

 private:
  sheen::device device_;
  sheen::array<double, 2> matrix_;
  sheen::array<double> vector_;
};

/// The algorithms have no `fast_math` form.
template <class Workload, class Implementation> struct on_both {
  entry<Workload, Implementation> vulkan{"sheen_vulkan", true}, cpu{"sheen_cpu", false};
};

const on_both<reduce, resident<reduce, summed>> reduce_entries;
const on_both<scan, resident<scan, scanned>> scan_entries;
const on_both<filter, resident<filter, filtered>> filter_entries;
const on_both<sort, resident<sort, sorted>> sort_entries;
const on_both<power_iteration, iterated> power_iteration_entries;

}  // namespace bench::algorithms
