// The functions of <cstring> and <memory> on bytes that a device can use.
#pragma once

#include <sheen/generator/marks.hpp>

#include <cstddef>

namespace sheen::generator::library {

template <class To, class From>[[= intrinsic::move_bytes]] To* move_bytes(To* to, From* from, std::size_t count) {
  return static_cast<To*>(__builtin_memmove(static_cast<void*>(to), from, count));
}

template <class To>[[= intrinsic::fill_bytes]] To* fill_bytes(To* to, int byte, std::size_t count) {
  return static_cast<To*>(__builtin_memset(static_cast<void*>(to), byte, count));
}

// The standard library's own are assembly.
template <class T> T* start_lifetime_as(void* at) { return static_cast<T*>(at); }
template <class T> const T* start_lifetime_as(const void* at) { return static_cast<const T*>(at); }
template <class T> T* start_lifetime_as_array(void* at, std::size_t) { return static_cast<T*>(at); }
template <class T> const T* start_lifetime_as_array(const void* at, std::size_t) { return static_cast<const T*>(at); }

inline int memcmp(const void* a, const void* b, std::size_t count) {
  const auto* x = static_cast<const unsigned char*>(a);
  const auto* y = static_cast<const unsigned char*>(b);
  for (int i = 0; i < int(count); ++i)
    if (x[i] != y[i]) return x[i] - y[i];
  return 0;
}

inline std::size_t strlen(const char* text) {
  unsigned length = 0;
  while (text[length] != 0) ++length;
  return length;
}

}  // namespace sheen::generator::library
