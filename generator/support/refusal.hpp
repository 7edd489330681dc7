// How the generator says no.
#pragma once

#include <string>
#include <utility>

#include <sheen/generator/support/position.hpp>

namespace sheen::generator {

struct refusal {
  position where{};
  std::string cause;
  std::string help;

  /// The code is invalid C++ for these template arguments, rather than beyond Sheen.
  bool ill_formed = false;
};

[[noreturn]] constexpr void refuse(position where, std::string cause, std::string help) {
  throw refusal{where, std::move(cause), std::move(help)};
}

// The compiler tries to evaluate each string that is made of a literal, in every file. These make them in one place.
[[noreturn]] constexpr void refuse(position where, std::string cause, const char* help) {
  throw refusal{where, std::move(cause), help};
}
[[noreturn]] constexpr void refuse(position where, const char* cause, const char* help) {
  throw refusal{where, cause, help};
}

/// For a fault of Sheen's own, which must never pass as a kernel.
[[noreturn]] constexpr void internal_error(position where, const char* what) {
  refuse(where, std::string("internal error: ") + what,
         "this is a fault in Sheen; please report it with this function");
}

}  // namespace sheen::generator
