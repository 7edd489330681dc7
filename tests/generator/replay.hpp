// Runs the generator on a sample at run time, with the recorded oracle and with the text as it is or changed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sample.hpp"

namespace sheen::generator::testing {

/// Of samples.cpp.
std::string_view sample_text();

/// What stands between the braces of a function.
struct body_text {
  std::size_t offset, length;
};

std::vector<body_text> bodies_of(const sample& which);

/// The text with another body. All else keeps its line and column, which is how the oracle locates it.
std::string with_body(body_text old, std::string body);

struct reading {
  enum class outcome : std::uint8_t { read, refused, unanswered };

  outcome result = outcome::read;
  std::string refusal;  ///< The whole message.
  int misses = 0;       ///< Questions that the transcript has no answer to.
  program ir;
  function_id stage{};
};

void read_sample(const sample& which, std::string_view text, reading& to);

/// All phases, on the unchanged text.
std::vector<std::uint32_t> generate_sample(const sample& which);

}  // namespace sheen::generator::testing
