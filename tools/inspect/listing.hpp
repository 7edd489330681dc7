// Describes kernels and devices, for people and for programs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inspect/devices.hpp"
#include "inspect/kernels.hpp"

namespace sheen::inspect {

/// Of the JSON and of the C header. It changes when a member goes or changes its meaning, and when a C type changes.
inline constexpr std::uint32_t export_format = 1;

std::string list_kernels(std::span<const found_kernel> kernels);
std::string list_devices(std::span<const device_answer> devices, bool were_asked);
std::string json_for(std::span<const found_kernel> kernels, const std::optional<std::vector<device_answer>>& devices);

/// The identifiers of the kernels in such JSON. None if the text is anything else.
std::vector<std::string> identifiers_in(const std::string& json_text);

}  // namespace sheen::inspect
