// Formats the messages of `sheen::print`, and writes those of a kernel.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sheen/detail/host/host_reports.hpp>

namespace sheen::detail {

struct message {
  std::array<std::size_t, 3> order;
  std::string text;
};

/// The compiler has checked the format against the values' types. A width that turns out negative is shown as an error.
std::string format_message(std::string_view format, std::span<const printed_value> values);

/// Those of equal order stay as they are. `printed` also counts the ones that found no room.
void write_messages(std::string_view kernel, std::vector<message> messages, std::size_t printed);

void write_output(std::string_view text);

}  // namespace sheen::detail
