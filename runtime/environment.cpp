#include "runtime/environment.hpp"

#include <charconv>
#include <cstdlib>
#include <string>

#include <sheen/error.hpp>

namespace sheen::detail {
namespace {

[[noreturn]] void refuse_setting(const char* name, std::string_view wanted) {
  throw error(std::string(name) + " is '" + std::string(environment_text(name)) + "', but must be " +
              std::string(wanted));
}

}  // namespace

std::string_view environment_text(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is no safe alternative.
  return value == nullptr ? "" : value;
}

bool environment_switch(const char* name, bool otherwise) {
  const std::string_view text = environment_text(name);
  if (!text.empty() && text != "0" && text != "1") refuse_setting(name, "0 or 1");
  return text.empty() ? otherwise : text == "1";
}

std::optional<std::uint64_t> environment_size(const char* name) {
  const std::string_view text = environment_text(name);
  if (text.empty()) return std::nullopt;
  std::uint64_t number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  const std::string_view unit(end, text.end());
  const int shift = unit == "K" ? 10 : unit == "M" ? 20 : unit == "G" ? 30 : 0;
  if (problem != std::errc() || (shift == 0 && !unit.empty()) || number == 0 || number > UINT64_MAX >> shift) {
    refuse_setting(name, "a positive number of bytes, as in 500000, 64K, 512M or 2G");
  }
  return number << shift;
}

}  // namespace sheen::detail
