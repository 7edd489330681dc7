#pragma once

#include <cstddef>
#include <string>

#include <sheen/detail/runtime/shape.hpp>

namespace sheen::detail {

/// As in "480 x 640", for messages.
std::string to_string(const shape& extents);

/// As in "[2, 5]", for a number in row-major order.
std::string position_text(std::size_t position, const shape& extents);

/// As a kernel's positions see it.
shape within_kernel_rank(const shape& extents);

}  // namespace sheen::detail
