#pragma once

#include <cstdint>

namespace sheen {

/// The forms in which `chain::explain` answers.
enum class explanation : std::uint8_t {
  text,
  graphviz,  ///< For `dot`.
};

}  // namespace sheen
