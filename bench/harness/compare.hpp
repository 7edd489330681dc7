#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>

namespace bench {

/// Throws unless each element is within `tolerance` of the host's. A NaN never is.
template <class Number> void compare(std::span<const Number> result, std::span<const Number> host, double tolerance) {
  if (result.size() != host.size()) {
    throw std::runtime_error("wrong result: " + std::to_string(result.size()) + " values for the host's " +
                             std::to_string(host.size()));
  }
  for (std::size_t i = 0; i < host.size(); ++i) {
    if (std::abs(static_cast<double>(result[i]) - host[i]) <= tolerance) continue;
    throw std::runtime_error("wrong result: value " + std::to_string(i) + " is " + std::to_string(result[i]) +
                             ", and the host has " + std::to_string(host[i]));
  }
}

/// The members of structs that hold nothing but floats.
template <class Struct> std::span<const float> as_floats(std::span<const Struct> values) {
  return {reinterpret_cast<const float*>(values.data()), values.size_bytes() / sizeof(float)};
}

}  // namespace bench
