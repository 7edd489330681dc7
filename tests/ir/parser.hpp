// Reads what the IR's printer writes. Values may have any names, and a workgroup is one row of 64 threads.
#pragma once

#include <string_view>

#include <sheen/generator/ir/kernel.hpp>

namespace sheen::generator::testing {

/// Throws `std::invalid_argument` for a word that it does not know.
void parse_ir(std::string_view text, ir::kernel& into);

}  // namespace sheen::generator::testing
