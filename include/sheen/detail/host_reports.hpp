// How the host's build of device code tells the run time what a device would put in its report.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <sheen/generator/kernel_description.hpp>

namespace sheen::detail {

/// Set while this thread runs a kernel for the CPU back end. It does not return.
[[gnu::visibility("default")]] inline thread_local void (*abandon_kernel)(generator::check_kind kind, const char* file,
                                                                          unsigned line,
                                                                          const char* predicate) = nullptr;

/// An argument of `sheen::print`.
struct printed_value {
  generator::print_type type;
  std::uint64_t bits = 0;
  std::string_view text = {};  ///< Of a string.
};

/// Writes to the standard output: at once, or when the kernel that this thread is running has ended.
void print_message(std::string_view format, std::span<const printed_value> values);

}  // namespace sheen::detail
