// What SPIRV-Tools has to say about a kernel's module.
#pragma once

#include <string>

#include "inspect/kernels.hpp"
#include "inspect/sources.hpp"

namespace sheen::inspect {

/// Why the module is not valid for Vulkan 1.2. Empty if it is.
std::string faults_of(const found_kernel& kernel);

/// With each C++ line as a comment above its instructions. Throws `std::runtime_error` if the words do not parse.
std::string disassemble(const found_kernel& kernel, const source_finder& sources);

}  // namespace sheen::inspect
