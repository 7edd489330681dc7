#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <format>
#include <type_traits>

#include <sheen/detail/host/host_reports.hpp>

namespace sheen {
namespace detail {

template <class T>
concept printable = (std::integral<T> && sizeof(T) <= 8) || std::same_as<T, float> || std::same_as<T, double> ||
                    (std::is_array_v<T> && std::same_as<std::remove_extent_t<T>, char>);

template <class T> printed_value to_printed(const T& value) {
  using enum kernel_abi::print_type;
  if constexpr (std::is_array_v<T>) {
    return {string, 0, value};
  } else if constexpr (std::same_as<T, float>) {
    return {float32, std::bit_cast<std::uint32_t>(value)};
  } else if constexpr (std::same_as<T, double>) {
    return {float64, std::bit_cast<std::uint64_t>(value)};
  } else {
    constexpr auto integer =
        sizeof(T) == 8 ? (std::is_signed_v<T> ? int64 : uint64) : (std::is_signed_v<T> ? int32 : uint32);
    return {std::same_as<T, bool>   ? boolean
            : std::same_as<T, char> ? character
                                    : integer,
            static_cast<std::uint64_t>(value)};
  }
}

}  // namespace detail

/// As `std::print`, for device code. A kernel's messages come out in the order of its elements once it has run, at the
/// latest when its result is read. Called outside a kernel, it prints at once.
template <class... Values> void print(std::format_string<const Values&...> format, const Values&... values) {
  static_assert((detail::printable<Values> && ...),
                "sheen: print takes numbers, bools, characters and string literals");
  detail::print_message(format.get(),
                        std::array<detail::printed_value, sizeof...(Values)>{detail::to_printed(values)...});
}

}  // namespace sheen
