#include <sheen/detail/runtime/value_parts.hpp>

#include <cstring>

namespace sheen::detail {

std::vector<std::byte> value_parts::packed(const void* object) const {
  std::vector<std::byte> bytes(packed_size);
  for (const held_bytes& each : others)
    std::memcpy(&bytes[each.packed_offset], static_cast<const std::byte*>(object) + each.offset, each.size);
  return bytes;
}

}  // namespace sheen::detail
