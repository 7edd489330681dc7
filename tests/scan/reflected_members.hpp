// What reflection lists in the namespaces of the standard library's headers.
#pragma once

#include <span>

namespace reflected {

struct member {
  int space;         ///< The member that is its namespace, or -1.
  const char* word;  ///< Empty for an unnamed namespace.
  const char* path;
  int line;
  bool is_function, is_class;
};

std::span<const member> members();

/// The file that reflected them.
const char* source_file();

}  // namespace reflected
