// Reads what a kernel has reported, and words a violation.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include <sheen/abi/kernel_description.hpp>
#include <sheen/detail/runtime/shape.hpp>
#include <sheen/error.hpp>

namespace sheen::detail {

/// `extents` are those of the kernel's output.
contract_violation violation_at(const kernel_abi::kernel_description& kernel, const shape& extents,
                                const kernel_abi::check_site& site, const contract_violation::place& where);

/// The failure of the lowest element, or else of the lowest group, if there is any.
std::optional<contract_violation> violation_in(std::span<const std::byte> report,
                                               const kernel_abi::kernel_description& kernel, const shape& extents);

/// Writes the report's messages to the standard output.
void print_messages(std::span<const std::byte> report, const kernel_abi::kernel_description& kernel);

}  // namespace sheen::detail
