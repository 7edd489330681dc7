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

/// A stage that calls so many functions of ten lines, one after another. Each has a branch and a loop.
std::string calls_in_turn(int count, use how);

/// A program that runs a stage, then up to six algorithms on arrays, and up to four with a function of its own or an
/// operator fused into them.
std::string algorithm_program(int plain, int fused);

/// What a file holds beside a stage of one line.
enum class surroundings : std::uint8_t {
  nothing,
  long_file,  ///< 20,000 lines that the stage does not reach.
  eigen,      ///< All of `Eigen/Dense`, which it does not reach either.
  glm,        ///< All of `glm/glm.hpp`, of which it calls `dot`.
};

std::string one_line_stage(surroundings around, use how);

}  // namespace bench
