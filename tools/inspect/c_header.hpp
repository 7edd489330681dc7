// Kernels as a header that any C or C++ compiler reads.
#pragma once

#include <span>
#include <string>

#include "inspect/kernels.hpp"

namespace sheen::inspect {

/// Every name that it defines starts with `prefix`, but for the types that all such headers share.
std::string c_header_for(std::span<const found_kernel> kernels, const std::string& prefix);

}  // namespace sheen::inspect
