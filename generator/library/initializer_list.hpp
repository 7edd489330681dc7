// The mirror of std::initializer_list.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sheen::generator::library {

template <class T> struct initializer_list {
  using value_type = T;
  using reference = const T&;
  using const_reference = const T&;
  using size_type = std::size_t;
  using iterator = const T*;
  using const_iterator = const T*;

  const T* first = nullptr;
  std::int32_t count = 0;

  std::size_t size() const { return count; }
  bool empty() const { return count == 0; }
  const T* data() const { return first; }
  const T* begin() const { return first; }
  const T* end() const { return first + count; }
};

}  // namespace sheen::generator::library
