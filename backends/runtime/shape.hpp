#pragma once

#include <string>

#include <sheen/detail/shape.hpp>

namespace sheen::detail {

/// As in "480 x 640", for messages.
std::string to_string(const shape& extents);

}  // namespace sheen::detail
