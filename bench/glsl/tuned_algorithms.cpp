// The `glsl_tuned` baseline of the algorithms.
#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "glsl/algorithm_shaders.hpp"
#include "glsl/tile_shaders.hpp"
#include "glsl/tuning.hpp"
#include "workloads/algorithm_workloads.hpp"

namespace bench::glsl {
namespace {

/// How `count` elements are shared out among a processor's threads.
struct workers {
  int count;
  int length;  ///< Of each one's part.
  int columns;

  [[nodiscard]] int size() const { return static_cast<int>(groups_for(count, length)); }

  [[nodiscard]] addressed_dispatch run(std::string_view body, std::vector<buffer> buffers, constants defined = {},
                                       int stage = 0) const {
    const int threads = 8;
    defined.insert(defined.end(), {{"FLOATS", 0}, {"THREADS", threads}, {"COLUMNS", columns}});
    return {compile(std::string(algorithm_shaders::workers).append(body), defined),
            std::move(buffers),
            {groups_for(size(), threads), 1},
            {size(), length, stage, count}};
  }
};

/// The same among a GPU's groups.
struct chunks {
  static constexpr int threads = 128;
  int count, length = 1 << 14;

  [[nodiscard]] int size() const { return count / length; }

  [[nodiscard]] addressed_dispatch run(std::string_view body, int blocks, std::vector<buffer> buffers,
                                       constants defined = {}, int stage = 0) const {
    defined.insert(defined.end(), {{"FLOATS", 0}, {"THREADS", threads}, {"BLOCKS", blocks}});
    const bool holds_much = body == tile_shaders::place || (body == tile_shaders::prefixes && blocks == 8);
    return {compile(std::string(tile_shaders::tiles).append(body), defined,
                    holds_much ? traits().fewest_lanes : traits().lanes),
            std::move(buffers),
            {groups_for(count, length), 1},
            {size(), length, stage}};
  }

  /// Of each group's elements by themselves.
  [[nodiscard]] addressed_dispatch scan(const buffer& to, const buffer& from) const {
    return run(tile_shaders::prefixes, 2, {to, from}, {{"FILTERS", 0}, {"FOLLOWS", 0}});
  }
};

// Parts whose length is no power of two keep the lanes of a processor in different sets of its cache.
workers workers_for(const sequence& job) { return {job.count, (1 << 17) + 32, 32}; }

addressed_dispatch offsets_in(const buffer& totals, int count) {
  return {compile(algorithm_shaders::offsets, {{"FLOATS", 0}, {"THREADS", 8}}), {totals}, {1, 1}, {1, count}};
}

resident<int> prepare(const reduce& job) {
  const std::vector buffers{words(1), buffer(job.values)};
  return {buffers[0], batch({copy{buffer(std::vector{0}), buffers[0]},
                             current_settings().gpu_shapes
                                 ? chunks{job.count}.run(tile_shaders::totals, 8, buffers, {{"COUNTS", 0}}, 1)
                                 : workers_for(job).run(algorithm_shaders::totals, buffers, {{"COUNTS", 0}}, 1)})};
}

resident<int> in_three_passes(const sequence& job, bool filters) {
  const buffer in(job.values), out = words(static_cast<int>(job.expected.size()));
  if (current_settings().gpu_shapes) {
    const chunks groups{job.count};
    const buffer totals = words(groups.size()), ends = words(groups.size());
    return {out, batch({groups.run(tile_shaders::totals, 8, {totals, in}, {{"COUNTS", filters}}),
                        chunks{groups.size(), groups.size()}.scan(ends, totals),
                        groups.run(tile_shaders::prefixes, filters ? 4 : 8, {out, in, ends},
                                   {{"FILTERS", filters}, {"FOLLOWS", 1}})})};
  }
  const workers team = workers_for(job);
  const buffer totals = words(team.size() + 1);
  // Nothing follows the last part, so only a filter needs its total.
  workers earlier = team;
  if (!filters) earlier.count = (team.size() - 1) * team.length;
  return {out, batch({earlier.run(algorithm_shaders::totals, {totals, in}, {{"COUNTS", filters}}),
                      offsets_in(totals, team.size()),
                      team.run(filters ? algorithm_shaders::filter : algorithm_shaders::scan, {out, in, totals})})};
}

resident<int> prepare(const scan& job) { return in_three_passes(job, false); }
resident<int> prepare(const filter& job) { return in_three_passes(job, true); }

resident<int> prepare(const sort& job) {
  const workers team{job.count, (1 << 18) + 16, 16};
  const chunks groups{job.count};
  const int bits = 8;
  const buffer table = words((shaped(team.size(), groups.size()) << bits) + 1), ends = words(groups.size() << bits);
  const std::array sorted{words(job.count), words(job.count)};
  buffer last(job.values);
  std::vector<command> commands;
  for (int shift = 0; shift < 32; shift += bits) {
    const buffer& next = sorted[shift / bits % 2];
    if (current_settings().gpu_shapes) {
      commands.insert(commands.end(), {groups.run(tile_shaders::count, 4, {table, last}, {}, shift),
                                       chunks{groups.size() << bits, groups.size()}.scan(ends, table),
                                       groups.run(tile_shaders::place, 4, {next, last, ends}, {}, shift)});
    } else {
      commands.insert(
          commands.end(),
          {team.run(algorithm_shaders::radix, {table, last}, {{"RADIX", bits}, {"PLACES", 0}}, shift),
           offsets_in(table, team.size() << bits),
           team.run(algorithm_shaders::radix, {next, last, table}, {{"RADIX", bits}, {"PLACES", 1}}, shift)});
    }
    last = next;
  }
  return {last, batch(commands)};
}

addressed_dispatch multiplied(int size, std::vector<buffer> buffers) {
  if (!current_settings().gpu_shapes)
    return workers{size * size, size, 8}.run(algorithm_shaders::product, std::move(buffers));
  addressed_dispatch made = chunks{size * size, size}.run(tile_shaders::product, 4, std::move(buffers));
  made.count.x = groups_for(size, chunks::threads / traits().lanes);
  return made;
}

class iterated {
 public:
  explicit iterated(const power_iteration& job)
      : vector_(std::vector(job.size, 1.0)),
        image_(std::vector(job.size, 1.0)),
        restart_({copy{buffer(std::vector(job.size, 1.0)), vector_}}),
        iteration_({multiplied(job.size, {image_, buffer(job.matrix), vector_}),
                    addressed_dispatch{
                        compile(algorithm_shaders::normalise, {{"FLOATS", 0}, {"THREADS", shaped(8, traits().lanes)}}),
                        {vector_, image_, change_},
                        {1, 1},
                        {1, job.size}}}) {}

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
