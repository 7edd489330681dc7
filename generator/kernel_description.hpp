// What the generator hands to a back end: a module, and how to dispatch it. Free of reflection, so that the back ends
// and other engines can include it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace sheen::generator {

/// Changes whenever a module's interface does.
inline constexpr std::uint32_t calling_convention = 1;

/// The push constants that every Vulkan device has. A larger argument block is passed by address.
inline constexpr std::uint32_t push_constant_limit = 128;

/// A buffer starts at a multiple of this many bytes, and has this many spare ones after its last element.
inline constexpr std::uint32_t buffer_alignment = 16;

/// Kernels compute byte offsets in 32 bits, and positions in signed ones.
inline constexpr std::uint64_t buffer_size_limit = (std::uint64_t{1} << 32) - (std::uint64_t{1} << 16);
inline constexpr std::uint64_t element_count_limit = (std::uint64_t{1} << 31) - (std::uint64_t{1} << 16);

/// The start of the argument block of stages.
struct dispatch_header {
  std::uint32_t first_invocation;  ///< Added to the global invocation index, so that a dispatch can be split.
  std::uint32_t element_count;     ///< Of the whole output.
};

/// The start of the argument block of a workgroup kernel. The axes are x, y and z.
struct group_header {
  std::uint32_t first[3];  ///< Added to the workgroup's id, so that a dispatch can be split.
  std::uint32_t count[3];  ///< Of the whole launch.
};

/// The specialisation constants of a kernel that uses subgroups.
enum specialization : std::uint8_t {
  subgroup_size_constant,
  invocation_count_constant,  ///< The group's size, rounded up to whole subgroups.
};

enum class parameter_kind : std::uint8_t {
  output,  ///< A 64-bit buffer address, then `rank` 32-bit extents, slowest axis first.
  input,   ///< The same, for an array that a stage reads.
  view,    ///< The same, for an array bound to a span (rank 1), an mdspan, or a scalar (rank 0).
  value,   ///< The bytes of a bound argument or of a function object, as the host lays them out.
};

struct kernel_parameter {
  parameter_kind kind;
  std::string_view name;
  std::uint32_t offset;  ///< In the argument block.
  std::uint32_t size;    ///< Of the value, or of one element of the array.
  std::uint32_t rank;
};

enum class device_feature : std::uint8_t { int64, float64, subgroups, int64_atomics, shared_int64_atomics };

struct feature_use {
  device_feature feature;
  std::string_view location;  ///< `file:line` of the first code that needs it.
};

/// How near the host's its results are: that of its least exact operation.
enum class accuracy : std::uint8_t {
  exact,
  within_ulps,  ///< It divides floats, or takes a root or a transcendental function.
  fast_math,
};

/// What a workgroup kernel has that stages do not.
struct workgroup_description {
  bool is_workgroup_kernel = false;
  bool uses_subgroups = false;
  bool uses_atomics = false;
  std::uint64_t shared_size = 0;               ///< In bytes.
  std::uint64_t shared_size_per_subgroup = 0;  ///< So many more for each subgroup.
};

struct kernel_description {
  std::uint32_t convention = calling_convention;
  std::string_view name;  ///< The fused stages, as in "luma|invert".
  std::span<const std::uint32_t> words;

  /// The output, then for each stage, producers first: the input arrays that it reads directly, its function object
  /// if that is not empty, and its bound arguments.
  std::span<const kernel_parameter> parameters;
  std::span<const feature_use> features;

  std::uint32_t block_size = 0;
  std::uint32_t group_size = 0;               ///< Invocations in a workgroup, all along x.
  std::uint32_t elements_per_invocation = 0;  ///< Consecutive output elements, in row-major order.

  /// Whether the loader should add the execution modes that keep signed zeros, infinities, NaNs and rounding to even,
  /// for each float width that the module declares and the device has them for.
  bool exact_floats = false;
  accuracy promise = accuracy::within_ulps;

  workgroup_description workgroup = {};

  /// If so, the push constants hold only the 64-bit address of the argument block.
  [[nodiscard]] constexpr bool block_in_buffer() const { return block_size > push_constant_limit; }
};

}  // namespace sheen::generator
