// The `copy` baseline: the device's own copy of the fewest bytes that a job must move. A copy reads and writes each of
// its bytes, so it has half as many as the job's input and output together.
#include <array>
#include <cstddef>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "glsl/runner.hpp"
#include "workloads/algorithm_workloads.hpp"
#include "workloads/pipeline_workloads.hpp"
#include "workloads/workloads.hpp"

namespace bench::glsl {
namespace {

struct traffic {
  std::size_t read, written;  ///< In bytes, for each step.
  int steps = 1;
};

template <class T> std::size_t bytes_of(const std::vector<T>& values) { return values.size() * sizeof(T); }

traffic least(const sobel& job) { return {bytes_of(job.image), job.image.size()}; }
traffic least(const latbol& job) { return {bytes_of(job.start), bytes_of(job.start), latbol::steps}; }
traffic least(const chain& job) { return {bytes_of(job.values), bytes_of(job.values)}; }
traffic least(const black_scholes& job) { return {bytes_of(job.options), job.options.size() * sizeof(prices)}; }
traffic least(const blur& job) { return {bytes_of(job.image), job.image.size()}; }
traffic least(const heat& job) { return {bytes_of(job.start), bytes_of(job.start), heat::steps}; }

template <class Workload> traffic least(const Workload& job) { return {bytes_of(job.values), bytes_of(job.expected)}; }

trial copying(traffic moved, work_done work) {
  std::vector<std::uint32_t> values((moved.read + moved.written) / 2 / sizeof(std::uint32_t));
  std::iota(values.begin(), values.end(), 0);
  buffer last(values);
  const std::array turns{buffer(last.size, memory::device), moved.steps > 1 ? buffer(last.size, memory::device) : last};
  std::vector<command> commands;
  for (int step = 0; step < moved.steps; ++step) {
    commands.emplace_back(copy{last, turns[step % 2]});
    last = turns[step % 2];
  }
  const batch all(commands);
  all.run();
  if (last.read<std::uint32_t>() != values) throw std::runtime_error("wrong result: the copy differs");
  return {[all] { all.run(); }, work};
}

template <class... Workloads> struct copy_entries {
  copy_entries() {
    (add_trial(Workloads::name, "copy", [] { return copying(least(shared<Workloads>()), shared<Workloads>().work()); }),
     ...);
  }
};

const copy_entries<sobel, latbol, chain, black_scholes, blur, heat, reverse, transpose, reduce, scan, filter> copies;

}  // namespace
}  // namespace bench::glsl
