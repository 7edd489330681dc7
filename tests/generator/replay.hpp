// Runs the generator on a sample at run time, with the recorded oracle and with the text as it is or changed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sample.hpp"

namespace sheen::generator::testing {

struct reading {
  enum class outcome : std::uint8_t { read, refused, unanswered };

  outcome result = outcome::read;
  std::string refusal;  ///< The whole message.
  int misses = 0;       ///< Questions that the transcript has no answer to.
  program tree;
  function_id stage{};
};

void read_sample(const sample& which, source_index& texts, reading& to);

/// All phases.
std::vector<std::uint32_t> generate_sample(const sample& which, source_index& texts);

}  // namespace sheen::generator::testing
