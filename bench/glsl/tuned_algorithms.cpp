// The `glsl_tuned` baseline of the algorithms.
#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "glsl/algorithm_shaders.hpp"
#include "glsl/tuning.hpp"
#include "workloads/algorithm_workloads.hpp"

namespace bench::glsl {
namespace {

/// How `count` elements are shared out.
struct workers {
  int count;
  bool alone;
  int length;  ///< Of each one's part.
  int columns;

  [[nodiscard]] int size() const { return static_cast<int>(groups_for(count, length)); }

  [[nodiscard]] addressed_dispatch run(std::string_view body, std::vector<buffer> buffers, constants defined = {},
                                       int stage = 0) const {
    const int threads = shaped(8, 32);
    defined.insert(defined.end(), {{"FLOATS", 0}, {"THREADS", threads}, {"ALONE", alone}, {"COLUMNS", columns}});
    return {compile(std::string(algorithm_shaders::workers).append(body), defined),
            std::move(buffers),
            {groups_for(size(), alone ? threads : 1), 1},
            {size(), length, stage, count}};
  }
};

// Parts whose length is no power of two keep the lanes of a processor in different sets of its cache.
workers workers_for(const sequence& job) {
  return {job.count, !current_settings().gpu_shapes, shaped((1 << 17) + 32, 4096), shaped(32, 4)};
}

addressed_dispatch offsets_in(const buffer& totals, int count) {
  return {
      compile(algorithm_shaders::offsets, {{"FLOATS", 0}, {"THREADS", shaped(8, 512)}}), {totals}, {1, 1}, {1, count}};
}

resident<int> prepare(const reduce& job) {
  const workers team = workers_for(job);
  const buffer out = words(1);
  return {out, batch({copy{buffer(std::vector{0}), out},
                      team.run(algorithm_shaders::totals, {out, buffer(job.values)}, {{"COUNTS", 0}}, 1)})};
}

resident<int> in_three_passes(const sequence& job, const workers& team, std::string_view last_pass, bool counts) {
  const buffer in(job.values), out = words(static_cast<int>(job.expected.size())), totals = words(team.size() + 1);
  // Nothing follows the last part, so only a filter needs its total.
  workers earlier = team;
  if (!counts) earlier.count = (team.size() - 1) * team.length;
  return {out, batch({earlier.run(algorithm_shaders::totals, {totals, in}, {{"COUNTS", counts}}),
                      offsets_in(totals, team.size()), team.run(last_pass, {out, in, totals})})};
}

resident<int> prepare(const scan& job) {
  return in_three_passes(job, workers_for(job), algorithm_shaders::scan, false);
}

resident<int> prepare(const filter& job) {
  return in_three_passes(job, workers_for(job), algorithm_shaders::filter, true);
}

resident<int> prepare(const sort& job) {
  const workers team{job.count, !current_settings().gpu_shapes, shaped((1 << 18) + 16, 1 << 14), 16};
  const int bits = 8;
  const buffer table = words((team.size() << bits) + 1);
  const std::array sorted{words(job.count), words(job.count)};
  buffer last(job.values);
  std::vector<command> commands;
  for (int shift = 0; shift < 32; shift += bits) {
    const buffer& next = sorted[shift / bits % 2];
    commands.insert(commands.end(),
                    {team.run(algorithm_shaders::radix, {table, last}, {{"RADIX", bits}, {"PLACES", 0}}, shift),
                     offsets_in(table, team.size() << bits),
                     team.run(algorithm_shaders::radix, {next, last, table}, {{"RADIX", bits}, {"PLACES", 1}}, shift)});
    last = next;
  }
  return {last, batch(commands)};
}

class iterated {
 public:
  explicit iterated(const power_iteration& job)
      : vector_(std::vector(job.size, 1.0)),
        image_(std::vector(job.size, 1.0)),
        restart_({copy{buffer(std::vector(job.size, 1.0)), vector_}}),
        iteration_(
            {workers{job.size * job.size, !current_settings().gpu_shapes, job.size, shaped(8, 4)}.run(
                 algorithm_shaders::product, {image_, buffer(job.matrix), vector_}),
             workers{job.size, false, job.size, 1}.run(algorithm_shaders::normalise, {vector_, image_, change_})}) {}

  void run() const {
    restart_.run();
    double change = 1;
    while (change >= power_iteration::settled) {
      iteration_.run();
      std::memcpy(&change, change_.mapped, sizeof change);
    }
  }

  [[nodiscard]] std::vector<double> result() const { return vector_.read<double>(); }

 private:
  buffer vector_, image_, change_{sizeof(double), memory::host};
  batch restart_, iteration_;
};

const entry<reduce, prepared<reduce, int, prepare>> reduce_entry("glsl_tuned");
const entry<scan, prepared<scan, int, prepare>> scan_entry("glsl_tuned");
const entry<filter, prepared<filter, int, prepare>> filter_entry("glsl_tuned");
const entry<sort, prepared<sort, int, prepare>> sort_entry("glsl_tuned");
const entry<power_iteration, iterated> power_iteration_entry("glsl_tuned");

}  // namespace
}  // namespace bench::glsl
