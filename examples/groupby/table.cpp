#include "groupby/table.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <format>
#include <stdexcept>
#include <unordered_map>
#include <utility>

namespace examples::groupby {
namespace {

constexpr int most_decimals = 9;

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
}

class row_reader {
 public:
  explicit row_reader(std::string_view text) : rest_(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)) {}

  /// Skips rows that are blank. Gives none at the end.
  std::vector<std::string> next() {
    while (!rest_.empty()) {
      line_ = next_line_;
      std::vector<std::string> cells{cell()};
      while (!rest_.empty() && separators_.contains(rest_[0])) {
        separators_ = take();
        cells.push_back(cell());
      }
      if (!rest_.empty() && take() == '\r' && rest_.starts_with('\n')) take();
      if (std::ranges::any_of(cells, [](const std::string& each) { return !each.empty(); })) return cells;
    }
    return {};
  }

  /// Where commas part the cells, one within a number would be for thousands.
  [[nodiscard]] std::string_view decimal_marks() const { return separators_ == ";" ? ".," : "."; }

  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error(std::format("line {}: {}", line_, cause));
  }

 private:
  char take() {
    const char letter = rest_[0];
    rest_.remove_prefix(1);
    next_line_ += letter == '\n' || (letter == '\r' && !rest_.starts_with('\n')) ? 1 : 0;
    return letter;
  }

  std::string cell() {
    std::string text;
    while (rest_.starts_with(' ')) take();
    for (bool is_quoted = rest_.starts_with('"'); is_quoted;) {
      for (take(); !rest_.starts_with('"'); text += take()) {
        if (rest_.empty()) fail("a quotation mark is not closed");
      }
      take();
      is_quoted = rest_.starts_with('"');
      if (is_quoted) text += '"';
    }
    while (!rest_.empty() && rest_[0] != '\r' && rest_[0] != '\n' && !separators_.contains(rest_[0])) text += take();
    return trimmed(text);
  }

  std::string_view rest_;
  std::string separators_ = ",;\t";
  int line_ = 1, next_line_ = 1;
};

std::size_t column_named(const row_reader& in, const std::vector<std::string>& header, const std::string& name) {
  if (std::ranges::count(header, name) != 1)
    in.fail(std::format("one column must be named '{}', but the names are {:n}", name, header));
  return std::ranges::find(header, name) - header.begin();
}

/// Its digits, and how many of those are decimals.
std::pair<std::int64_t, int> decimal_of(const row_reader& in, const std::string& text) {
  std::string digits = text.substr(text.starts_with('+') ? 1 : 0);
  const std::size_t mark = std::min(digits.find_first_of(in.decimal_marks()), digits.size());
  digits.erase(mark, 1);
  const char* const end = digits.data() + digits.size();
  std::int64_t value = 0;
  const auto [stop, problem] = std::from_chars(digits.data(), end, value);
  if (!text.empty() && (problem != std::errc() || stop != end || digits.size() - mark > most_decimals ||
                        digits.rfind('-') + 1 > std::min<std::size_t>(mark, 1)))
    in.fail(std::format("'{}' is not an amount such as -1234.56, with at most {} decimals and 18 digits",
                        text.substr(0, 40), most_decimals));
  return {value, int(digits.size() - mark)};
}

}  // namespace

std::string table::text_of(std::int64_t amount) const {
  std::string digits = std::format("{:0{}}", std::abs(amount), decimals + 1);
  if (decimals > 0) digits.insert(digits.size() - decimals, ".");
  return (amount < 0 ? "-" : "") + digits;
}

table parse_table(std::string_view text, const std::string& key_column, const std::string& amount_column) {
  row_reader in(text);
  const std::vector<std::string> header = in.next();
  const std::size_t key_at = column_named(in, header, key_column), amount_at = column_named(in, header, amount_column);
  table made;
  std::unordered_map<std::string, int> numbers;
  std::vector<int> decimals;
  for (std::vector<std::string> cells; !(cells = in.next()).empty();) {
    while (cells.size() > header.size() && cells.back().empty()) cells.pop_back();
    if (cells.size() > header.size() || cells.size() <= std::max(key_at, amount_at))
      in.fail(std::format("it has {} cells, and the first line {}", cells.size(), header.size()));
    const auto [known, is_new] = numbers.emplace(cells[key_at], int(numbers.size()));
    if (is_new) made.names.push_back(known->first);
    const auto [amount, own_decimals] = decimal_of(in, cells[amount_at]);
    made.keys.push_back(known->second);
    made.amounts.push_back(amount);
    made.decimals = std::max(made.decimals, decimals.emplace_back(own_decimals));
  }
  long double magnitude = 0;
  for (std::size_t row = 0; row < decimals.size(); ++row) {
    std::int64_t factor = 1;
    for (int missing = made.decimals - decimals[row]; missing > 0; --missing) factor *= 10;
    magnitude += std::abs(static_cast<long double>(made.amounts[row])) * static_cast<long double>(factor);
    if (magnitude >= 1e18L) throw std::runtime_error("the amounts add up to more than 18 digits");
    made.amounts[row] *= factor;
  }
  return made;
}

}  // namespace examples::groupby
