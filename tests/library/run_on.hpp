// Runs a stage through the public API.
#pragma once

#include <sheen/sheen.hpp>

#include "support/checks.hpp"

namespace library_test {

template <auto Stage, class In>
auto run_on(const sheen::device& device, const std::vector<In>& inputs, auto... arguments) {
  return sheen::test::values_of((sheen::array<In>(inputs) | sheen::step<Stage>(arguments...)).run(device));
}

}  // namespace library_test
