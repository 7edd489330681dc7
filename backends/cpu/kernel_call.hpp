// Calls a launch's vector program.
#pragma once

#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <sheen/abi/vector_program.hpp>
#include <sheen/error.hpp>

#include "cpu/interpreter.hpp"
#include "runtime/kernels/argument_block.hpp"
#include "runtime/memory/host_memory.hpp"
#include "runtime/memory/planes.hpp"

namespace sheen::detail::cpu {

struct failure {
  int check = 0;  ///< Counted from 1.
  int element = -1, thread = -1;
};

/// What the threads that work on one launch share.
class prepared_launch {
 public:
  explicit prepared_launch(const launch& given);

  /// Writes the messages, and words the failure if there is one.
  [[nodiscard]] std::optional<contract_violation> finish(const std::optional<failure>& failed, int group = -1) const;

  /// Of an output, which must have its array.
  [[nodiscard]] target_run elements_of(std::size_t output) const;

  const launch* work;
  vector_abi::program program;

 private:
  friend class kernel_call;

  std::vector<vector_abi::array_view> arrays_;
  argument_block block_;
  mutable std::vector<std::byte> report_;  ///< Threads add to it atomically.
};

/// While it lives, the thread rounds to nearest and keeps subnormals, whatever its program has set.
class standard_arithmetic {
 public:
  standard_arithmetic() {
    std::fegetenv(&outer_);
    std::fesetenv(FE_DFL_ENV);
  }
  standard_arithmetic(const standard_arithmetic&) = delete;
  standard_arithmetic& operator=(const standard_arithmetic&) = delete;
  ~standard_arithmetic() { std::fesetenv(&outer_); }

 private:
  std::fenv_t outer_{};
};

/// One thread's.
class kernel_call {
 public:
  explicit kernel_call(const prepared_launch& shared);

  /// Whether every check held.
  [[nodiscard]] bool run() { return (outcome_ = !stepwise_ ? program_->entry(work) : stepwise_->run(work)) == 0; }

  /// After a run in which one did not: the failure that a plain loop would have come to first.
  [[nodiscard]] failure first_failure();

  void move_to(host_position at) {
    work.position[0] = at.z;
    work.position[1] = at.y;
    work.position[2] = at.x;
  }

  void set_output(std::size_t which, const target_run& to, std::ptrdiff_t row_stride) {
    set(which, to.readable(), row_stride);
  }

  /// `corner` is the first neighbour of the first element.
  void set_input(std::size_t argument, const source_run& corner, std::ptrdiff_t row_stride,
                 const int* slabs = nullptr) {
    set(outputs_ + argument, corner, row_stride, slabs);
  }

  vector_abi::call work{};
  int lanes;

 private:
  void set(std::size_t which, const source_run& first, std::ptrdiff_t row_stride, const int* slabs = nullptr) {
    arrays_[which] = {.data = first.data,
                      .slabs = slabs,
                      .row_stride = static_cast<int>(row_stride),
                      .plane_length = static_cast<int>(first.plane_length)};
  }

  [[nodiscard]] failure noted(int outcome, int count) const;

  const vector_abi::program* program_;
  standard_arithmetic arithmetic_;
  std::size_t outputs_;
  std::vector<vector_abi::array_view> arrays_;
  std::optional<host_block> memory_;
  std::optional<interpreter> stepwise_;
  int outcome_ = 0;
};

}  // namespace sheen::detail::cpu
