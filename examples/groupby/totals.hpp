#pragma once

#include <cstdint>
#include <sheen/array.hpp>
#include <sheen/device.hpp>

namespace examples::groupby {

struct group {
  std::int64_t total;
  int rows, key;

  bool operator==(const group&) const = default;
};

/// The `count` groups with the greatest totals, of the keys below `key_count`. Of equal ones, the lower key comes
/// first.
sheen::array<group> top_groups(const sheen::array<int>& keys, const sheen::array<std::int64_t>& amounts, int key_count,
                               int count, const sheen::device& device);

}  // namespace examples::groupby
