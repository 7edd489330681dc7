// C++'s arithmetic on values whose types are chosen at run time, so that a writer can try code before it writes it.
#pragma once

#include <cmath>
#include <string>

#include "node.hpp"
#include "scalar.hpp"

namespace random_programs {

struct number {
  scalar type = scalar::i32;
  bound value = 0;  ///< NaN after undefined behaviour, or a result that a device may flush to zero.

  [[nodiscard]] bool is_defined() const { return !std::isnan(value); }
  bool operator==(const number&) const = default;
};

number convert(const number& from, scalar to);

/// `symbol` is one of + - * / << >>. The last three are defined only for integers.
number compute(const number& left, const std::string& symbol, const number& right);

/// `symbol` is one of < <= > >= !=.
bool compare(const number& left, const std::string& symbol, const number& right);

/// A constant of exactly this type and value, which stays when the program shrinks.
node spelling(const number& constant);

}  // namespace random_programs
