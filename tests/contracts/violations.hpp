// Catches a violation, and puts it in a form that a test can compare.
#pragma once

#include <gtest/gtest.h>

#include <sheen/sheen.hpp>

#include <optional>
#include <string>
#include <vector>

#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace contracts_test {

using namespace sheen;
using namespace sheen::test;

template <class T, int Rank> std::optional<contract_violation> violation_of(const array<T, Rank>& result) {
  try {
    static_cast<void>(result.host());
  } catch (const contract_violation& thrown) {
    return thrown;
  }
  return std::nullopt;
}

/// As in "x > 0 @ 17" for an element, and "x > 0 @ 2.5" for a thread of a group.
template <class T, int Rank> std::string failure_of(const array<T, Rank>& result) {
  const std::optional<contract_violation> found = violation_of(result);
  if (!found) return "none";
  const check_kind kind = found->kind();
  const std::string what = kind == check_kind::bounds      ? "bounds"
                           : kind == check_kind::division  ? "division"
                           : kind == check_kind::alignment ? "alignment"
                                                           : std::string(found->predicate());
  if (found->element()) return what + " @ " + std::to_string(*found->element());
  return what + " @ " + std::to_string(*found->group()) + "." +
         (found->thread() ? std::to_string(*found->thread()) : "all");
}

/// `count` copies of `usual`, but for the given positions.
inline array<int> with(int count, int usual, std::initializer_list<std::pair<int, int>> changes = {}) {
  std::vector values(count, usual);
  for (const auto& [position, value] : changes) values[position] = value;
  return array<int>(values);
}

class stages : public on_every_device {};
class kernels : public on_every_device {};

}  // namespace contracts_test
