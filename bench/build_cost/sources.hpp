// The source files whose compilation is measured.
#pragma once

#include <cstdint>
#include <string>

namespace bench {

enum class use : std::uint8_t {
  host,    ///< The program calls the stage as a function, so no kernel is generated.
  device,  ///< It also takes the stage's SPIR-V.
};

/// A program with about this many lines of device code, all reached from one stage, in namespace `model`.
std::string device_program(int lines, use how);

/// The same in the global namespace, which also holds the thousands of names of the C library.
std::string global_device_program(int lines);

}  // namespace bench
