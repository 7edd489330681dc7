#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cpu/kernel_call.hpp"
#include "cpu/slabs.hpp"
#include "cpu/sweep.hpp"

namespace sheen::detail::cpu {

/// Whether every array that a launch reads by position has the extents of its output, which has rank 2 or 3.
bool is_in_step(const launch& work);

/// Whether a launch reads its arrays where they are, although it is in a band. Long rows have few borders.
bool reads_in_place(const launch& work);

/// One thread's means to compute slabs of the last of some launches, each of which reads the one before through a
/// window. A launch computes a slab just when the next needs it, so what passes between them never leaves the cache.
class band {
 public:
  explicit band(const std::deque<prepared_launch>& chain);

  /// False if a check failed.
  [[nodiscard]] bool compute(int first, int last, const target_run& output);

 private:
  struct input {
    int argument;
    std::optional<source_run> array;  ///< Unless the launch before computes it.
    std::unique_ptr<slabs> kept;
  };

  struct level {
    explicit level(const prepared_launch& shared);

    std::optional<sweep> in_place;
    std::optional<kernel_call> kernel;
    std::vector<input> inputs;
    source_run ahead{};  ///< The array that it prefetches, if any.
    int lead = 0;        ///< In slabs, from the one that it computes.
  };

  void bring_into_view(int which, int slab);
  void fill(int which, const input& wanted, int slab);
  void compute_slab(level& it, int slab, const target_run& to, std::ptrdiff_t pitch);

  [[nodiscard]] int within(int slab) const;
  [[nodiscard]] int centre_of(const slabs& kept, int slab) const;
  [[nodiscard]] std::ptrdiff_t first_of(int slab) const {
    return std::ptrdiff_t{within(slab)} * extents_.y * extents_.x;
  }

  int rank_;
  host_position extents_;
  std::deque<level> levels_;
  bool holds_ = true;
};

}  // namespace sheen::detail::cpu
