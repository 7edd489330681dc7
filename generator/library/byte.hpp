// The operators of std::byte.
#pragma once

#include <cstddef>

namespace sheen::generator::library {

template <class Integer> constexpr Integer to_integer(std::byte b) { return Integer(b); }

constexpr std::byte operator|(std::byte a, std::byte b) { return std::byte(unsigned(a) | unsigned(b)); }
constexpr std::byte operator&(std::byte a, std::byte b) { return std::byte(unsigned(a) & unsigned(b)); }
constexpr std::byte operator^(std::byte a, std::byte b) { return std::byte(unsigned(a) ^ unsigned(b)); }
constexpr std::byte operator~(std::byte b) { return std::byte(~unsigned(b)); }
template <class Count> constexpr std::byte operator<<(std::byte b, Count n) { return std::byte(unsigned(b) << n); }
template <class Count> constexpr std::byte operator>>(std::byte b, Count n) { return std::byte(unsigned(b) >> n); }

constexpr std::byte& operator|=(std::byte& a, std::byte b) { return a = std::byte(unsigned(a) | unsigned(b)); }
constexpr std::byte& operator&=(std::byte& a, std::byte b) { return a = std::byte(unsigned(a) & unsigned(b)); }
constexpr std::byte& operator^=(std::byte& a, std::byte b) { return a = std::byte(unsigned(a) ^ unsigned(b)); }
template <class Count> constexpr std::byte& operator<<=(std::byte& b, Count n) {
  return b = std::byte(unsigned(b) << n);
}
template <class Count> constexpr std::byte& operator>>=(std::byte& b, Count n) {
  return b = std::byte(unsigned(b) >> n);
}

}  // namespace sheen::generator::library
