// The `openmp_tuned` baselines of the three programs.
#include <omp.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "workloads/program_workloads.hpp"

namespace bench {
namespace {

using namespace examples::mpm;

using quad [[gnu::vector_size(16)]] = float;
using tally [[gnu::vector_size(16)]] = std::int64_t;

/// Particles lie field by field in batches, so that their arithmetic is vectorised. Each thread has its own grid, whose
/// nodes take one vector addition. A particle's return from the grid and its next step onto it are one pass.
class tuned_material_points {
 public:
  explicit tuned_material_points(const material_points& job)
      : job_(job),
        side_(job.world.cells + 1),
        start_((job.particles.size() + batch_size - 1) / batch_size),
        batches_(start_.size()),
        grids_(omp_get_max_threads(), std::vector<quad>(std::size_t(side_) * side_)),
        velocities_(grids_[0].size()) {
    for (std::size_t i = 0; i < start_.size() * batch_size; ++i)
      start_[i / batch_size].put(int(i % batch_size), job.particles[std::min(i, job.particles.size() - 1)]);
  }

  void run() {
#pragma omp parallel
    for (int step = 0; step <= job_.steps; ++step) {
      quad* const grid = grids_[omp_get_thread_num()].data();
#pragma omp for schedule(static)
      for (std::size_t b = 0; b < batches_.size(); ++b) {
        if (step == 0)
          batches_[b] = start_[b];
        else
          from_grid(batches_[b]);
        if (step < job_.steps)
          to_grid(batches_[b], int(std::min<std::size_t>(batch_size, job_.particles.size() - (b * batch_size))), grid);
      }
      if (step == job_.steps) continue;
#pragma omp for schedule(static)
      for (int row = 0; row < side_; ++row) on_grid(row);
    }
  }

  [[nodiscard]] std::vector<particle> result() const {
    std::vector<particle> all(job_.particles.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = batches_[i / batch_size].get(int(i % batch_size));
    return all;
  }

 private:
  static constexpr int batch_size = 32;

  struct alignas(64) batch {
    float f[13][batch_size];

    [[nodiscard]] particle get(int i) const {
      return {{f[0][i], f[1][i]},
              {f[2][i], f[3][i]},
              {{f[4][i], f[5][i]}, {f[6][i], f[7][i]}},
              {{f[8][i], f[9][i]}, {f[10][i], f[11][i]}},
              f[12][i]};
    }

    void put(int i, const particle& p) {
      const float all[] = {p.position.x,      p.position.y,      p.velocity.x, p.velocity.y,      p.flow.x.x,
                           p.flow.x.y,        p.flow.y.x,        p.flow.y.y,   p.deformation.x.x, p.deformation.x.y,
                           p.deformation.y.x, p.deformation.y.y, p.rigidity};
#pragma GCC unroll 13
      for (int k = 0; k < 13; ++k) f[k][i] = all[k];
    }
  };

  struct stencils {
    int first[batch_size];
    float across[3][batch_size], up[3][batch_size];

    stencil set(int i, vec2 position, int cells) {
      const stencil near(position, cells);
      first[i] = (near.row * (cells + 1)) + near.column;
#pragma GCC unroll 3
      for (int k = 0; k < 3; ++k) {
        across[k][i] = near.across[k];
        up[k][i] = near.up[k];
      }
      return near;
    }
  };

  [[gnu::flatten]] void to_grid(const batch& all, int count, quad* grid) const {
    const world in = job_.world;
    const int side = side_;
    stencils near;
    quad corner[batch_size], along_x[batch_size], along_y[batch_size];
    float parts[6][batch_size];
#pragma GCC ivdep
    for (int n = 0; n < batch_size; ++n) {
      const particle p = all.get(n);
      const mat2 gradient = momentum_gradient(p, in);
      const vec2 momentum = p.velocity + (gradient * near.set(n, p.position, in.cells).corner);
      const float own[] = {momentum.x, momentum.y, gradient.x.x, gradient.x.y, gradient.y.x, gradient.y.y};
#pragma GCC unroll 6
      for (int k = 0; k < 6; ++k) parts[k][n] = own[k];
    }
    for (int n = 0; n < batch_size; ++n) {
      corner[n] = quad{parts[0][n], parts[1][n], 1, 0};
      along_x[n] = quad{parts[2][n], parts[3][n], 0, 0};
      along_y[n] = quad{parts[4][n], parts[5][n], 0, 0};
    }
    for (int n = 0; n < count; ++n) {
      for (int j = 0; j < 3; ++j) {
        const quad left = corner[n] + (float(j) * along_y[n]);
        for (int i = 0; i < 3; ++i)
          grid[near.first[n] + (j * side) + i] += near.up[j][n] * near.across[i][n] * (left + (float(i) * along_x[n]));
      }
    }
  }

  void on_grid(int row) {
    for (int at = row * side_, column = 0; column < side_; ++at, ++column) {
      quad sum{};
      for (std::vector<quad>& own : grids_) sum += std::exchange(own[at], quad{});
      const vec2 v = node_velocity(row, column, {{sum[0], sum[1]}, sum[2]}, job_.world);
      velocities_[at] = quad{v.x, v.y, v.x, v.y};
    }
  }

  [[gnu::flatten]] void from_grid(batch& all) const {
    const world in = job_.world;
    const int side = side_;
    stencils near;
    float corners[2][batch_size];
    quad means[batch_size], moments[batch_size];
#pragma GCC ivdep
    for (int n = 0; n < batch_size; ++n) {
      const vec2 corner = near.set(n, {all.f[0][n], all.f[1][n]}, in.cells).corner;
      corners[0][n] = corner.x;
      corners[1][n] = corner.y;
    }
    for (int n = 0; n < batch_size; ++n) {
      quad mean{}, moment{};
      for (int j = 0; j < 3; ++j) {
        for (int i = 0; i < 3; ++i) {
          const quad share = near.up[j][n] * near.across[i][n] * velocities_[near.first[n] + (j * side) + i];
          mean += share;
          moment += share * quad{float(i), float(i), float(j), float(j)};
        }
      }
      means[n] = mean;
      moments[n] = moment;
    }
#pragma GCC ivdep
    for (int n = 0; n < batch_size; ++n) {
      const vec2 velocity{means[n][0], means[n][1]};
      const mat2 spread = mat2{{moments[n][0], moments[n][1]}, {moments[n][2], moments[n][3]}} +
                          mat2{corners[0][n] * velocity, corners[1][n] * velocity};
      all.put(n, advanced(all.get(n), velocity, spread, in));
    }
  }

  const material_points& job_;
  int side_;
  std::vector<batch> start_, batches_;
  std::vector<std::vector<quad>> grids_;
  std::vector<quad> velocities_;
};

/// In place, with each inner product in the loop that makes its vector.
struct tuned_sparse_system {
  const sparse_system& job;
  std::vector<double> solution = job.right_side, residual = solution, direction = solution, image = solution;

  void run() {
    const int rows = job.matrix.rows();
    const int *const starts = job.matrix.starts.host().data(), *const columns = job.matrix.columns.host().data();
    const double *const values = job.matrix.values.host().data(), *const b = job.right_side.data();
    double *const x = solution.data(), *const r = residual.data(), *const p = direction.data(),
                  *const ap = image.data();
    double error = 0;
#pragma omp parallel for simd reduction(+ : error)
    for (int i = 0; i < rows; ++i) {
      x[i] = 0;
      r[i] = p[i] = b[i];
      error += b[i] * b[i];
    }
    for (int done = 0; done < job.iterations; ++done) {
      double p_ap = 0, next_error = 0;
#pragma omp parallel for reduction(+ : p_ap)
      for (int i = 0; i < rows; ++i) {
        double total = 0;
#pragma omp simd reduction(+ : total)
        for (int k = starts[i]; k < starts[i + 1]; ++k) total += values[k] * p[columns[k]];
        ap[i] = total;
        p_ap += total * p[i];
      }
      const double alpha = error / p_ap;
#pragma omp parallel for simd reduction(+ : next_error)
      for (int i = 0; i < rows; ++i) {
        r[i] -= alpha * ap[i];
        next_error += r[i] * r[i];
      }
      const double beta = next_error / std::exchange(error, next_error);
#pragma omp parallel for simd
      for (int i = 0; i < rows; ++i) {
        x[i] += alpha * p[i];
        p[i] = r[i] + (beta * p[i]);
      }
    }
  }
  [[nodiscard]] const auto& result() const { return solution; }
};

/// Each thread has its own table, and fetches its rows ahead.
struct tuned_grouped_rows {
  using group = examples::groupby::group;
  static constexpr std::size_t line = 8, ahead = 256;  ///< In rows.

  const grouped_rows& job;
  std::vector<std::vector<tally>> tables{std::size_t(omp_get_max_threads()),
                                         std::vector<tally>(grouped_rows::key_count)};
  std::vector<group> groups = std::vector<group>(grouped_rows::key_count),
                     top = std::vector<group>(grouped_rows::count);

  void run() {
    const int* const keys = job.keys.data();
    const std::int64_t* const amounts = job.amounts.data();
#pragma omp parallel
    {
      tally* const own = tables[omp_get_thread_num()].data();
#pragma omp for schedule(static)
      for (std::size_t first = 0; first < job.keys.size(); first += line) {
        const std::size_t later = std::min(first + ahead, job.keys.size() - 1);
        __builtin_prefetch(keys + later, 0, 2);
        __builtin_prefetch(amounts + later, 0, 2);
        for (std::size_t row = first; row < first + line; ++row) own[keys[row]] += tally{amounts[row], 1};
      }
#pragma omp for schedule(static)
      for (int key = 0; key < grouped_rows::key_count; ++key) {
        tally sum{};
        for (std::vector<tally>& table : tables) sum += std::exchange(table[key], tally{});
        groups[key] = {sum[0], int(sum[1]), key};
      }
    }
    std::ranges::partial_sort_copy(groups, top, [](const group& a, const group& b) {
      return a.total != b.total ? a.total > b.total : a.key < b.key;
    });
  }
  [[nodiscard]] const auto& result() const { return top; }
};

const entry<material_points, tuned_material_points> mpm_entry("openmp_tuned");
const entry<sparse_system, tuned_sparse_system> sparse_entry("openmp_tuned");
const entry<grouped_rows, tuned_grouped_rows> groupby_entry("openmp_tuned");

}  // namespace
}  // namespace bench
