#include "sparse/matrix_market.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <format>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

namespace examples::sparse {
namespace {

class word_reader {
 public:
  explicit word_reader(std::string_view text) : rest_(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)) {}

  /// Goes to the next line that is neither blank nor, unless it is the first, a comment.
  bool next_line() {
    if (!word().empty()) fail("it has more numbers than it should");
    while (!rest_.empty()) {
      line_ = rest_.substr(0, rest_.find_first_of("\r\n"));
      rest_.remove_prefix(line_.size());
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
      ++number_;
      const std::size_t first = line_.find_first_not_of(" \t");
      if (first != std::string_view::npos && (line_[first] != '%' || number_ == 1)) return true;
    }
    line_ = {};
    return false;
  }

  /// In lower case.
  std::string word() {
    line_.remove_prefix(std::min(line_.find_first_not_of(" \t"), line_.size()));
    std::string found(line_.substr(0, line_.find_first_of(" \t")));
    line_.remove_prefix(found.size());
    for (char& letter : found) letter = char(std::tolower(static_cast<unsigned char>(letter)));
    return found;
  }

  template <class T> T number(const char* meaning, T least, T most) {
    const std::string text = word();
    const char* const end = text.data() + text.size();
    T value{};
    const auto [stop, problem] = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
    if (problem != std::errc() || stop != end || !(value >= least && value <= most))
      fail(std::format("{} must be a number from {} to {}, not '{}'", meaning, least, most, text.substr(0, 40)));
    return value;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error(std::format("line {}: {}", std::max(number_, 1), cause));
  }

 private:
  std::string_view rest_, line_;
  int number_ = 0;
};

std::pair<int, int> place_of(const entry& each) { return {each.row, each.column}; }

}  // namespace

matrix compressed(int rows, std::vector<entry> entries) {
  std::ranges::stable_sort(entries, {}, place_of);
  std::vector<entry> merged;
  for (const entry& each : entries) {
    if (merged.empty() || place_of(merged.back()) != place_of(each)) merged.push_back({each.row, each.column, 0});
    merged.back().value += each.value;
  }
  std::vector<int> starts(rows + 1), columns;
  std::vector<double> values;
  for (const entry& each : merged) {
    const std::pair mirror(each.column, each.row);
    const auto other = std::ranges::lower_bound(merged, mirror, {}, place_of);
    const double opposite = other != merged.end() && place_of(*other) == mirror ? other->value : 0;
    if (std::abs(opposite - each.value) > 1e-12 * std::abs(each.value))
      throw std::runtime_error(
          std::format("the matrix is not symmetric in row {} and column {}", each.row + 1, each.column + 1));
    ++starts[each.row + 1];
    columns.push_back(each.column);
    values.push_back(each.value);
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return {sheen::array<int>(starts), sheen::array<int>(columns), sheen::array<double>(values)};
}

matrix parse_matrix_market(std::string_view text) {
  word_reader in(text);
  if (!in.next_line() || in.word() != "%%matrixmarket" || in.word() != "matrix")
    in.fail("it does not start with '%%MatrixMarket matrix'");
  if (in.word() != "coordinate") in.fail("the matrix must be in the form 'coordinate'");
  if (const std::string field = in.word(); field != "real" && field != "integer" && field != "double")
    in.fail("the numbers must be 'real' or 'integer', not '" + field + "'");
  const std::string symmetry = in.word();
  if (symmetry != "general" && symmetry != "symmetric")
    in.fail("the matrix must be 'symmetric' or 'general', not '" + symmetry + "'");

  constexpr int most = 1'000'000'000;
  if (!in.next_line()) in.fail("the file ends before the size of the matrix");
  const int rows = in.number("the count of rows", 1, most);
  if (in.number("the count of columns", 1, most) != rows) in.fail("the matrix is not square");
  const int count = in.number("the count of entries", 0, most);
  if (count < rows) in.fail("the matrix has an empty row, and so is not positive definite");
  std::vector<entry> entries;
  for (int done = 0; done < count; ++done) {
    if (!in.next_line()) in.fail(std::format("the file ends after {} of its {} entries", done, count));
    const entry next{in.number("a row", 1, rows) - 1, in.number("a column", 1, rows) - 1,
                     in.number("a value", -1e300, 1e300)};
    entries.push_back(next);
    if (symmetry == "symmetric" && next.row != next.column) entries.push_back({next.column, next.row, next.value});
  }
  if (in.next_line()) in.fail(std::format("there are more than the {} entries that the file announces", count));
  return compressed(rows, std::move(entries));
}

}  // namespace examples::sparse
