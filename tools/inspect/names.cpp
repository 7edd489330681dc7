#include "inspect/names.hpp"

#include <cctype>
#include <format>
#include <map>
#include <set>

namespace sheen::inspect {

std::string_view name_of(kernel_abi::parameter_kind kind) {
  using enum kernel_abi::parameter_kind;
  switch (kind) {
    case output: return "output";
    case input: return "input";
    case view: return "view";
    case value: return "value";
  }
  return "";
}

std::string_view name_of(kernel_abi::device_feature feature) {
  using enum kernel_abi::device_feature;
  switch (feature) {
    case int64: return "int64";
    case float64: return "float64";
    case subgroups: return "subgroups";
    case int64_atomics: return "int64_atomics";
    case shared_int64_atomics: return "shared_int64_atomics";
    case reconvergence: return "reconvergence";
  }
  return "";
}

std::string_view name_of(kernel_abi::accuracy promise) {
  using enum kernel_abi::accuracy;
  switch (promise) {
    case exact: return "exact";
    case within_ulps: return "within_ulps";
    case fast_math: return "fast_math";
  }
  return "";
}

std::string_view name_of(kernel_abi::check_kind kind) {
  using enum kernel_abi::check_kind;
  switch (kind) {
    case precondition: return "precondition";
    case postcondition: return "postcondition";
    case assertion: return "assertion";
    case library: return "library";
    case bounds: return "bounds";
    case alignment: return "alignment";
    case division: return "division";
    case error_path: return "error_path";
    case recursion: return "recursion";
  }
  return "";
}

std::string identifier_for(std::string_view name) {
  constexpr std::size_t longest = 100;  // Two of them must fit in a file's name.
  std::string made = name.empty() ? "unnamed" : name.front() >= '0' && name.front() <= '9' ? "n" : "";
  for (const unsigned char each : name) {
    if (each > 127) {
      made += std::format("x{:02x}", each);
    } else {
      made += std::isalnum(each) != 0 ? static_cast<char>(each) : '_';
    }
  }
  return made.substr(0, longest);
}

std::vector<std::string> distinct_identifiers(std::span<const std::string> names) {
  std::vector<std::string> made;
  std::map<std::string, int> uses;
  for (const std::string& name : names) ++uses[made.emplace_back(identifier_for(name))];
  std::set<std::string> taken(made.begin(), made.end());
  std::map<std::string, int> last_number;
  for (std::string& each : made) {
    if (uses[each] == 1) continue;
    const std::string plain = each;
    while (!taken.insert(each).second) each = std::format("{}_{}", plain, ++last_number[plain]);
  }
  return made;
}

}  // namespace sheen::inspect
