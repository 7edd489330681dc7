// NumPy's .npy files, for arrays of `bool`, integers, floating-point numbers and complex ones.
#pragma once

#include <cstddef>
#include <filesystem>
#include <type_traits>

#include <sheen/array.hpp>
#include <sheen/error.hpp>

namespace sheen {

namespace detail {

/// As NumPy writes it: 'b', 'i', 'u', 'f' or 'c', and the bytes.
struct npy_type {
  char kind;
  std::size_t size;

  bool operator==(const npy_type&) const = default;
};

template <class T> consteval npy_type npy_type_of() {
  if constexpr (requires(const T& x) {
                  requires sizeof(T) == 2 * sizeof x.imag() && std::is_floating_point_v<typename T::value_type>;
                }) {
    static_assert(sizeof(T) == 8 || sizeof(T) == 16,
                  "sheen: the complex numbers in a .npy file are of floats or doubles");
    return {'c', sizeof(T)};
  } else {
    static_assert(
        std::is_arithmetic_v<T> && sizeof(T) <= 8,
        "sheen: a .npy file holds numbers; give each member of a struct its own, with sheen::map(&type::member)");
    return {std::is_same_v<T, bool>       ? 'b'
            : std::is_floating_point_v<T> ? 'f'
            : std::is_signed_v<T>         ? 'i'
                                          : 'u',
            sizeof(T)};
  }
}

untyped_array read_npy(const std::filesystem::path& file, npy_type type, int rank);
void write_npy(const std::filesystem::path& file, npy_type type, const untyped_array& values);

}  // namespace detail

/// Takes either order of bytes and of axes. Throws `error` if the file cannot be read, or has another type or rank.
template <class T, int Rank = 1> array<T, Rank> read_npy(const std::filesystem::path& file) {
  return detail::access::wrap<array<T, Rank>>(detail::read_npy(file, detail::npy_type_of<T>(), Rank));
}

/// Throws `error` if it cannot, and then leaves an existing file as it was.
template <class T, int Rank> void write_npy(const std::filesystem::path& file, const array<T, Rank>& values) {
  detail::write_npy(file, detail::npy_type_of<T>(), detail::access::unwrap(values));
}

}  // namespace sheen
