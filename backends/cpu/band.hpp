#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <sheen/detail/runtime/vector_kernel.hpp>

#include "cpu/slabs.hpp"

namespace sheen::detail::cpu {

/// Whether every array that a launch reads by position has the extents of its output, which has rank 2 or 3.
bool is_in_step(const launch& work);

/// The vector loop that a launch can run in place of its host loop, or null.
const vector_kernel* vector_kernel_for(const launch& work);

/// How a band keeps an argument of a launch. It keeps none that it can read where it is.
std::optional<slab_layout> layout_in_band(const launch& work, int argument);

/// One thread's means to compute slabs of the last of some launches, each of which reads the one before through a
/// window. A launch computes a slab just when the next needs it, so what passes between them never leaves the cache.
class band {
 public:
  explicit band(std::span<const launch> chain);

  void compute(int first, int last, const target_run& output);

 private:
  struct input {
    int argument;
    std::optional<source_run> array;  ///< Unless the launch before computes it.
    std::unique_ptr<slabs> kept;
  };

  /// Where a vector loop finds one of its inputs.
  struct vector_source {
    const slabs* kept = nullptr;
    int slabs_away = 0;
    std::ptrdiff_t offset = 0;  ///< In bytes from the start of that slab, for the first row.
    std::ptrdiff_t row_size = 0;
  };

  struct level {
    const launch* work = nullptr;
    std::vector<input> inputs;
    std::vector<host_argument> arguments;
    const vector_kernel* vectors = nullptr;
    std::vector<vector_source> sources;
    std::vector<const std::byte*> neighbours;
    std::array<std::uint32_t, kernel_abi::push_constant_limit / 4> block = {};
  };

  [[nodiscard]] level prepare(const launch& work) const;
  void prepare_vectors(level& made) const;

  void bring_into_view(int which, int slab);
  void fill(int which, const input& wanted, int slab);
  void compute_slab(level& it, int slab, target_run to, std::ptrdiff_t pitch, bool may_overrun);
  void run_vector_loop(level& it, int slab, int y, const target_run& to) const;
  void run_host_loop(level& it, int slab, int y, const target_run& to) const;
  void prefetch_inputs(std::ptrdiff_t first, int count) const;

  [[nodiscard]] int within(int slab) const;
  [[nodiscard]] int centre_of(const slabs& kept, int slab) const;
  [[nodiscard]] host_position position_of(int slab, int y, int x) const;
  [[nodiscard]] std::ptrdiff_t first_of(int slab) const {
    return std::ptrdiff_t{within(slab)} * extents_.y * extents_.x;
  }

  int rank_;
  host_position extents_;
  int lead_ = 0;  ///< The slabs by which the first launch reads ahead of the last one's output.
  std::vector<level> levels_;
  std::optional<host_block> spare_row_;
};

}  // namespace sheen::detail::cpu
