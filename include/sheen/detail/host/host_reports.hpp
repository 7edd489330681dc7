// How the host's build of device code tells the run time what a device would put in its report.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <sheen/abi/kernel_description.hpp>

namespace sheen::detail {

// These two are weak, since a program that only generates kernels lacks the library. They are not inline variables,
// of which a plugin that hides its symbols would have its own.

/// Whether this thread is running a kernel for the device "host".
[[gnu::weak, gnu::visibility("default")]] bool is_watched() noexcept;

/// Ends that kernel.
[[noreturn, gnu::weak, gnu::visibility("default")]] void abandon_kernel(kernel_abi::check_kind kind, const char* file,
                                                                        unsigned line, const char* predicate);

/// An argument of `sheen::print`.
struct printed_value {
  kernel_abi::print_type type;
  std::uint64_t bits = 0;
  std::string_view text = {};  ///< Of a string.
};

/// Writes to the standard output: at once, or when the kernel that this thread is running has ended.
void print_message(std::string_view format, std::span<const printed_value> values);

}  // namespace sheen::detail
