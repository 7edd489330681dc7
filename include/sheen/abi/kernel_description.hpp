// What the generator hands to a back end: a module, and how to dispatch it. Free of reflection, so that the back ends
// and other engines can include it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace sheen::kernel_abi {

/// The versions of a module's interface. Only a module that has several outputs or a buffer of tables follows the
/// later.
inline constexpr std::uint32_t calling_convention = 3, extended_convention = 4;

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

/// Result ids that mean the same in every module, for an interpreter.
enum reserved_id : std::uint8_t {
  instruction_set_id = 1,
  failure_flag_id,    ///< The private variable that is not zero once a check has failed.
  plain_access_id,    ///< A zero. As the semantics of an atomic operation, it says that this is an access to 8 or 16
                      ///< bits.
  first_stand_in_id,  ///< See `stand_in`.
  /// The scope `Device`. As that of an atomic addition, it says that the words are floats.
  float_addition_id = first_stand_in_id + 16,
  /// The numbers 1 and 2. As the distance of a shift to the right, they say that it loses no bit.
  exact_shift_by_1_id,
  exact_shift_by_2_id,
  first_free_id,
};

/// Vulkan lets these instructions be inexact, or lose signed zeros, infinities and NaNs. So outside `fast_math` a
/// module calls a function instead, which a loader may replace by the instruction on a device that it knows better.
enum class stand_in : std::uint8_t { divide, sqrt, fabs, floor, ceil, trunc, rint, fma };

constexpr std::uint32_t id_of(stand_in which, bool is_double) {
  return first_stand_in_id + (2 * static_cast<std::uint32_t>(which)) + (is_double ? 1 : 0);
}

/// The third word of a module whose stand-ins have those ids. It is zero in older ones.
inline constexpr std::uint32_t generator_version = 1;

enum specialization : std::uint8_t {
  subgroup_size_constant,  ///< Of a kernel that uses subgroups.

  /// The size of a group. Stages work with any. A kernel that uses subgroups needs its own, rounded up to whole ones.
  invocation_count_constant,

  // Of stages whose `invocation_shapes` allow it. The defaults always work.
  segment_length_constant,  ///< The consecutive elements of an invocation.
  strip_length_constant,    ///< The rows in which it computes them.
  alarm_constant,           ///< 1 if the loader passes an `alarm`, and 2 if the kernel must look there first.
  whole_segments_constant,  ///< 1 if the output, and each row if it `has_rows`, is a whole number of segments.
  float_atomics_constant,   ///< 1 if the loader has replaced the additions that have `float_addition_id`.
};

/// What an invocation of stages can compute, besides `elements_per_invocation` elements of one row.
struct invocation_shapes {
  std::uint32_t long_stretch = 0;  ///< Another number of elements, unless it is zero.
  bool has_strips = false;         ///< Any number of rows up to the output's.
  bool has_rows = false;           ///< Either needs rows that hold a whole number of segments.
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

  /// The array is laid out field by field: the scalar at byte `b` of element `i`, which has `n` bytes, is at byte
  /// `b * plane_length(count) + i * n`. Only arrays between two kernels of a chain are.
  bool is_planar = false;
};

/// An odd number of cache lines, since planes that are a power of two apart would share their sets of the cache.
constexpr std::uint64_t plane_length(std::uint64_t count) { return ((count + 15) & ~std::uint64_t{15}) | 16; }

enum class device_feature : std::uint8_t {
  int64,
  float64,
  subgroups,
  int64_atomics,
  shared_int64_atomics,
  reconvergence
};

struct feature_use {
  device_feature feature;
  std::string_view location;  ///< `file:line` of the first code that needs it.
};

/// How near the host's its results are: that of its least exact operation.
enum class accuracy : std::uint8_t {
  exact,
  within_ulps,  ///< It takes a transcendental function.
  fast_math,
};

/// Who writes an element of a workgroup kernel's result.
enum class writers : std::uint8_t {
  threads,  ///< The thread at its position. Also of a kernel whose groups all do the same.
  groups,   ///< The group at its position.
  anyone,   ///< It is updated atomically, or the data chooses it.
};

/// What a workgroup kernel has that stages do not.
struct workgroup_description {
  bool is_workgroup_kernel = false;
  bool uses_subgroups = false;
  bool uses_atomics = false;
  writers result_writers = writers::threads;   ///< For the default count of groups.
  std::uint64_t shared_size = 0;               ///< In bytes.
  std::uint64_t shared_size_per_subgroup = 0;  ///< So many more for each subgroup.
};

enum class check_kind : std::uint8_t {
  precondition,
  postcondition,
  assertion,  ///< `contract_assert` or `assert`.
  library,    ///< What one of Sheen's functions asks of its caller. Only the checked mode has these.
  // Those that `unchecked` removes.
  bounds,
  alignment,  ///< Of `load_aligned` and `store_aligned`.
  division,   ///< Of integers: by zero, or of the lowest value by -1.
  // Those that are always there.
  error_path,  ///< A `throw`, or a call that ends the program or reports an error. The predicate is its first word.
  recursion,   ///< It goes deeper than its limit, which is the predicate.
};

struct check_site {
  check_kind kind;
  std::uint32_t line;
  std::string_view file;       ///< Without its folder.
  std::string_view predicate;  ///< Empty where the source has none.
};

/// A call of `sheen::print`.
struct print_site {
  std::string_view format;
  /// A `print_type` for each argument. A string's is followed by its text and a zero byte.
  std::string_view arguments;
};

/// An argument takes a word of its message, or two (the low one first) if it has 64 bits, or none if it is a string.
enum class print_type : char {
  boolean = 'b',
  character = 'c',
  int32 = 'i',
  uint32 = 'u',
  int64 = 'I',
  uint64 = 'U',
  float32 = 'f',
  float64 = 'F',
  string = 's',
};

constexpr int word_count(print_type type) {
  using enum print_type;
  return type == string ? 0 : type == int64 || type == uint64 || type == float64 ? 2 : 1;
}

// A report is a buffer that starts as zeros. It holds a header, then `message_words` words if the kernel prints, and
// then a record for each check.

struct report_header {
  std::uint32_t failed;    ///< 1 if any check did.
  std::uint32_t printed;   ///< The number of messages, those that found no room too.
  std::uint32_t reserved;  ///< The number of words that messages have asked for.
  std::uint32_t unused;
};

inline constexpr std::uint32_t message_words = 1 << 16;

/// The start of a message, which its arguments follow. Sorting by the last three gives the order of a plain loop.
struct message_header {
  std::uint32_t site;   ///< Counted from 1. Zero ends the messages.
  std::uint32_t place;  ///< The element, or the group.
  std::uint32_t phase;
  std::uint32_t thread;
};

/// Each is the complement of the lowest value for which the check failed, so that zero means none.
struct check_record {
  std::uint32_t element;
  std::uint32_t group;
  std::uint32_t thread;  ///< `group * group_size + thread`, for a group that lets this fit.
};

// A kernel of a chain must not go round a loop, print or skip a check with what a failed one wrote, and the host does
// not wait to find out. So launches that are under way are numbered, and one that fails says so in the device's alarm.

inline constexpr std::uint32_t alarm_words = 16;

struct alarm {
  std::uint32_t is_raised;
  std::uint32_t failed[alarm_words];  ///< A bit for each launch.
};

/// It follows the report of a kernel that has an alarm.
struct launch_ticket {
  std::uint32_t number;
  std::uint32_t unrelated[alarm_words];  ///< A bit for each launch that this one does not depend on.
};

/// What a kernel checks and prints.
struct report_description {
  std::span<const check_site> checks;
  std::span<const print_site> prints;
  std::uint32_t offset = 0;  ///< Of the report's address in the argument block. With a null one, nothing is reported.
  std::uint32_t records_offset = 0;  ///< In the report.
  std::uint32_t alarm_offset = 0;    ///< Of the alarm's address in the argument block. Zero if it has none.

  [[nodiscard]] constexpr bool has(check_kind kind) const {
    for (const check_site& each : checks)
      if (each.kind == kind) return true;
    return false;
  }

  /// In bytes. Zero if the kernel has no use for a report.
  [[nodiscard]] constexpr std::size_t size() const {
    return checks.empty() && prints.empty() ? 0 : records_offset + (checks.size() * sizeof(check_record));
  }
};

/// The constants that a kernel subscripts at run time, and that are too large to lie in its module.
struct table_description {
  std::span<const std::uint32_t> words;  ///< The contents of one buffer. Empty if the kernel needs none.
  std::uint32_t offset = 0;              ///< Of that buffer's address in the argument block.
};

/// A step in estimating the instructions for one element, or one thread, from the argument block. A formula lists them
/// in postfix order, and the first two are followed by a word.
enum class work_step : std::uint8_t { number, argument, add, subtract, multiply, divide, min, max };

struct kernel_description {
  std::uint32_t convention = calling_convention;
  std::string_view name;  ///< The fused stages, as in "luma|invert".
  std::span<const std::uint32_t> words;

  /// The outputs, then for each stage, producers first: the input arrays that it reads directly, its function object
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
  report_description report = {};
  invocation_shapes shapes = {};
  table_description tables = {};
  std::span<const std::uint32_t> work = {};  ///< A formula of `work_step`s.
  std::string_view ir = {};                  ///< As text, if it was asked for.

  /// If so, the push constants hold only the 64-bit address of the argument block.
  [[nodiscard]] constexpr bool block_in_buffer() const { return block_size > push_constant_limit; }
};

}  // namespace sheen::kernel_abi
