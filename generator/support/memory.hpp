// Raw memory in a constant expression, for any type.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

namespace sheen::generator {
struct any_type;
}

/// Only an allocator may call `operator new` there. One for all types spares every file hundreds of instantiations.
template <> struct std::allocator<sheen::generator::any_type> {
  /// Untouched storage is free during constant evaluation, so only a running program keeps to what is `needed`.
  template <class Array> static constexpr Array* allocate(std::size_t needed = std::extent_v<Array>) {
    if consteval {
      return static_cast<Array*>(::operator new(sizeof(Array)));
    } else {
      return static_cast<Array*>(::operator new(needed * sizeof(std::remove_extent_t<Array>)));
    }
  }
  static constexpr void deallocate(void* start) { ::operator delete(start); }
};

namespace sheen::generator {
using raw_memory = std::allocator<any_type>;
}
