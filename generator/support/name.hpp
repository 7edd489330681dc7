// A spelling is known by its 64-bit FNV-1a hash, so that tokens and reflected names compare without a shared table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace sheen::generator {

using name = std::uint64_t;

inline constexpr name name_seed = 0xcbf29ce484222325;
inline constexpr name name_factor = 0x100000001b3;

constexpr name name_of(const char* text, std::size_t size, name prefix = name_seed) {
  for (std::size_t i = 0; i < size; ++i) prefix = (prefix ^ static_cast<unsigned char>(text[i])) * name_factor;
  return prefix;
}

constexpr name name_of(std::string_view text) { return name_of(text.data(), text.size()); }

consteval name operator""_n(const char* text, std::size_t size) { return name_of(text, size); }

/// Operator functions are named by their symbol: "+", "()", "[]". These two have none.
inline constexpr name constructor_name = "(constructor)"_n;
inline constexpr name conversion_name = "(conversion)"_n;
inline constexpr name destructor_name = "(destructor)"_n;

constexpr std::string decimal(std::uint64_t number) {
  std::string digits;
  do {
    digits.insert(digits.begin(), static_cast<char>('0' + number % 10));
    number /= 10;
  } while (number != 0);
  return digits;
}

constexpr std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// An object, so that a `std::string` argument does not find `std::quoted`.
inline constexpr auto quoted = [](std::string_view text) { return "'" + std::string(text) + "'"; };

}  // namespace sheen::generator
