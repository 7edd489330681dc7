// The `parallel_std` baseline: the standard algorithms with `par_unseq`, which libstdc++ runs on oneTBB. Their outputs
// are allocated once.
#include <algorithm>
#include <cmath>
#include <execution>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "workloads/algorithm_workloads.hpp"

#ifndef _PSTL_PAR_BACKEND_TBB
#error "the standard library would run these algorithms on one thread"
#endif

namespace bench::standard {
namespace {

constexpr auto parallel = std::execution::par_unseq;

// Each gives the number of elements that it wrote.

std::size_t compute(const reduce& job, std::span<int> out) {
  out[0] = std::reduce(parallel, job.values.begin(), job.values.end());
  return 1;
}

std::size_t compute(const scan& job, std::span<int> out) {
  return std::inclusive_scan(parallel, job.values.begin(), job.values.end(), out.begin()) - out.begin();
}

std::size_t compute(const filter& job, std::span<int> out) {
  return std::copy_if(parallel, job.values.begin(), job.values.end(), out.begin(), [](int x) { return x > 0; }) -
         out.begin();
}

std::size_t compute(const sort& job, std::span<int> out) {
  std::copy(parallel, job.values.begin(), job.values.end(), out.begin());
  std::sort(parallel, out.begin(), out.end());
  return out.size();
}

// A vector is too short to share among threads.
std::size_t compute(const power_iteration& job, std::span<double> x) {
  constexpr auto vectorised = std::execution::unseq;
  std::vector<const double*> rows(job.size);
  for (std::size_t y = 0; y < rows.size(); ++y) rows[y] = &job.matrix[y * job.size];
  std::vector<double> image(job.size);
  std::ranges::fill(x, 1);
  for (double change = 1; change >= power_iteration::settled;) {
    std::transform(parallel, rows.begin(), rows.end(), image.begin(),
                   [&](const double* row) { return std::transform_reduce(vectorised, x.begin(), x.end(), row, 0.0); });
    const double length = std::sqrt(std::transform_reduce(vectorised, image.begin(), image.end(), image.begin(), 0.0));
    for (double& each : image) each /= length;
    change = std::transform_reduce(
        vectorised, x.begin(), x.end(), image.begin(), 0.0, [](double a, double b) { return std::max(a, b); },
        [](double a, double b) { return std::abs(a - b); });
    std::ranges::copy(image, x.begin());
  }
  return x.size();
}

template <class Workload> class implementation {
 public:
  using element = Workload::element;

  explicit implementation(const Workload& job) : job_(&job), output_(job.expected.size()) {}
  void run() { count_ = compute(*job_, output_); }
  [[nodiscard]] std::span<const element> result() const { return {output_.data(), count_}; }

 private:
  const Workload* job_;
  std::vector<element> output_;
  std::size_t count_ = 0;
};

const entry<reduce, implementation<reduce>> reduce_entry("parallel_std");
const entry<scan, implementation<scan>> scan_entry("parallel_std");
const entry<filter, implementation<filter>> filter_entry("parallel_std");
const entry<sort, implementation<sort>> sort_entry("parallel_std");
const entry<power_iteration, implementation<power_iteration>> power_iteration_entry("parallel_std");

}  // namespace
}  // namespace bench::standard
