// What the run time does for an algorithm.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>

#include <sheen/detail/runtime/kernel_entry.hpp>
#include <sheen/detail/runtime/shape.hpp>
#include <sheen/detail/runtime/untyped_array.hpp>

namespace sheen::detail {

struct fused_arguments;
struct value_parts;

struct pass_input {
  shape extents;
  untyped_array array;                      ///< If it is stored.
  const fused_arguments* stages = nullptr;  ///< If it is not: their arguments.

  [[nodiscard]] int count() const { return static_cast<int>(extents.count()); }
};

/// A value, an array, an input, or else all that is bound to the step.
struct pass_argument {
  const void* value = nullptr;
  std::size_t size = 0;
  const value_parts* parts = nullptr;  ///< If the value has arrays in it.
  const untyped_array* array = nullptr;
  const pass_input* input = nullptr;
};

struct pass_result {
  shape extents;
  output_start start = output_start::unset;
  untyped_array contents = {};   ///< If they are kept.
  bool is_intermediate = false;  ///< Only kernels are expected to read it.
};

inline pass_result intermediate(const shape& extents, bool is_so = true) {
  return {extents, output_start::unset, {}, is_so};
}

/// How the elements that add to arrays are divided: each group takes `length`, and adds to one of the arrays' `copies`.
struct accumulation_plan {
  int groups, length, copies;
};

class passes {
 public:
  explicit passes(backend& device, const fused_arguments* bound = nullptr) : device_(&device), bound_(bound) {}

  [[nodiscard]] backend& target() const { return *device_; }

  /// Whether the device wants many threads with little work each. A processor wants the opposite, behind Vulkan too.
  [[nodiscard]] bool is_gpu() const;

  /// Whether it is one, and has the features and the memory that a kernel for GPUs needs.
  [[nodiscard]] bool is_gpu_for(const kernel_entry& kernel) const;

  /// Whether it is the CPU back end, or another that has no driver.
  [[nodiscard]] bool is_native() const;

  /// Whether the kernel's threads would all run one after another, so that dividing its work gains nothing.
  [[nodiscard]] bool is_serial(const kernel_entry& kernel) const;

  /// How many groups keep a processor busy, although they take unequal times.
  [[nodiscard]] static int busy_groups();

  /// The elements for each thread, of `count` in all. A multiple of 16.
  [[nodiscard]] int run_length(int count) const;

  /// The elements for each of a GPU's groups: as many tiles as leave enough groups, up to `most` elements.
  [[nodiscard]] static int chunk_length(int count, int tile, int most);

  /// For arrays of so many numbers in all. On the CPU back end, no two groups share a copy.
  [[nodiscard]] accumulation_plan plan_accumulation(const kernel_entry& kernel, int count, std::size_t numbers) const;

  /// Waits for the last of some `int`s, which is at most `most`.
  [[nodiscard]] int last_count(const untyped_array& counts, int most) const;

  /// Launches nothing for an empty result.
  [[nodiscard]] untyped_array launch(const kernel_entry& kernel, pass_result result, int groups,
                                     std::initializer_list<pass_argument> arguments) const;
  void launch(const kernel_entry& kernel, std::span<pass_result> results, int groups,
              std::initializer_list<pass_argument> arguments, untyped_array* made) const;

 private:
  backend* device_;
  const fused_arguments* bound_;
};

/// A copy of an array in which each axis of one element has the length that `extents` gives it.
untyped_array stretched(const passes& device, untyped_array narrow, const shape& extents);

/// Replaces an extent of -1 with what the others leave. Throws `error` unless they then count as many as `input`.
shape fitted_shape(std::span<const long long> wanted, const shape& input);

/// Throws an `error` that shows both extents.
[[noreturn]] void throw_mismatch(std::string_view algorithm, std::string_view needs, const shape& first,
                                 const shape& second);

/// Throws an `error` unless the array has the axis, and `first` to `last` are within it.
void check_range(std::string_view algorithm, const shape& extents, int axis, long long first, long long last);

}  // namespace sheen::detail
