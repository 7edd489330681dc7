#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace sheen::detail {

/// "1 byte", or "1,024 bytes".
inline std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural_ending = "s") {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text.append(" ").append(noun).append(count == 1 ? "" : plural_ending);
}

}  // namespace sheen::detail
