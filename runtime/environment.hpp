// The settings that come from environment variables.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace sheen::detail {

/// Empty if it is not set.
std::string_view environment_text(const char* name);

/// Whether it is 1. Throws `error` unless it is that, 0, empty or not set.
bool environment_switch(const char* name, bool otherwise);

/// A number of bytes, which K, M or G may follow. Throws `error` for any other text.
std::optional<std::uint64_t> environment_size(const char* name);

}  // namespace sheen::detail
