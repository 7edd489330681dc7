#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <sheen/detail/lane_kernel.hpp>

#include "cpu/slabs.hpp"

namespace sheen::detail::cpu {

/// Whether every array that a launch reads by position has the extents of its output, which has rank 2 or 3.
bool is_in_step(const launch& work);

/// The lane loop that a launch can run in place of its host loop, or null.
const lane_kernel* lanes_for(const launch& work);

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

  struct level {
    const launch* work = nullptr;
    std::vector<input> inputs;
    std::vector<host_argument> arguments;
    const lane_kernel* lanes = nullptr;
    std::vector<const slabs*> sources;  ///< For each of the lanes' inputs.
    std::vector<const std::byte*> neighbours;
    std::array<std::uint32_t, generator::push_constant_limit / 4> block = {};
  };

  static level prepare(const launch& work);
  static void prepare_lanes(level& made);

  void bring_into_view(int which, int slab);
  void fill(int which, const input& wanted, int slab);
  void compute_row(level& it, int slab, int y, const target_run& to, bool may_overrun);
  void point_at(level& it, int slab, int y) const;

  [[nodiscard]] int within(int slab) const;
  [[nodiscard]] std::ptrdiff_t first_of_row(int slab, int y) const {
    return ((std::ptrdiff_t{within(slab)} * extents_.y) + y) * extents_.x;
  }

  int rank_;
  host_position extents_;
  std::vector<level> levels_;
  std::optional<host_block> spare_row_;
};

}  // namespace sheen::detail::cpu
