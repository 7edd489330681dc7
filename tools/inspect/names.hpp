// What things are called in listings, in JSON and in C.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sheen/abi/kernel_description.hpp>

namespace sheen::inspect {

// The enumerator's own name. Empty if the value has none.
std::string_view name_of(kernel_abi::parameter_kind kind);
std::string_view name_of(kernel_abi::device_feature feature);
std::string_view name_of(kernel_abi::accuracy promise);
std::string_view name_of(kernel_abi::check_kind kind);

/// Of ASCII letters, digits and underscores. It does not start with a digit.
std::string identifier_for(std::string_view name);

/// Where several would be the same, each of them gets a number: code that used the plain one then stops compiling,
/// and does not silently get another kernel.
std::vector<std::string> distinct_identifiers(std::span<const std::string> names);

}  // namespace sheen::inspect
