// Two columns of a CSV file, as numbers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace examples::groupby {

struct table {
  std::vector<std::string> names;  ///< Of the keys, in the order in which they first occur.
  std::vector<int> keys;
  std::vector<std::int64_t> amounts;  ///< Exact, in units of the last of the `decimals`. No sum of them overflows.
  int decimals = 0;

  [[nodiscard]] std::string text_of(std::int64_t amount) const;
};

/// The first line names the columns, and its first comma, semicolon or tab is the separator. An empty amount is zero.
/// Throws `std::runtime_error` with the line and the cause.
table parse_table(std::string_view text, const std::string& key_column, const std::string& amount_column);

}  // namespace examples::groupby
