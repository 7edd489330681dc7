// Finds the records of kernels in built files, and turns them back into descriptions.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <sheen/abi/kernel_description.hpp>

namespace sheen::inspect {

struct found_kernel : kernel_abi::kernel_description {
  std::string identifier;             ///< Valid in C and as a file's name, and unlike that of any other kernel found.
  std::shared_ptr<const void> owner;  ///< Of all that the description points to.
};

/// Each distinct kernel once, in an order that does not depend on the linker. Throws `std::runtime_error`.
std::vector<found_kernel> find_kernels(std::span<const std::filesystem::path> files);

}  // namespace sheen::inspect
