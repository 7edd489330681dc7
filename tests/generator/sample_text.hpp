// The text of samples.cpp, as it is or changed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sample.hpp"
#include "scan/scanned.hpp"

namespace sheen::generator::testing {

/// With its macros expanded.
std::string_view sample_text();

/// What stands between the braces of a function.
struct body_text {
  std::size_t offset, length;
};

std::vector<body_text> bodies_of(const sample& which);

/// The text with another body. All else keeps its line and column, which is how the oracle locates it.
std::string with_body(body_text old, std::string body);

/// The index of its translation unit, with this text for it.
scanned scanned_samples(std::string_view text);

}  // namespace sheen::generator::testing
