// The compiler's messages, in the order that serves a reader.
#pragma once

#include <string>

namespace sheen::scan {

/// Puts each of Sheen's errors before its trace of instantiations, and at the line that the trace starts from. Any
/// other text stays as it is.
std::string with_refusals_first(const std::string& messages);

}  // namespace sheen::scan
