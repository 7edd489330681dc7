// Runs the real preprocessor, as the scanner does.
#pragma once

#include <fstream>
#include <stdexcept>

#include "scan/process.hpp"
#include "scan/unit.hpp"

namespace sheen::generator::testing {

inline std::string preprocessed_file(const std::string& path, const scan::command& options = {}) {
  scan::command words{SHEEN_COMPILER, "-std=c++26", "-freflection", "-fcontracts", "-E", "-w", "-x", "c++", path};
  words.append_range(options);
  const scan::shared_file output;
  if (scan::wait_for(scan::start(words, {.output = output.path()})) != 0)
    throw std::runtime_error("cannot preprocess " + path);
  return scan::contents_of(output.path());
}

inline scan::unit scan_source(const std::string& text) {
  const scan::shared_file source;
  std::ofstream(source.path()) << text;
  return scan::scan(preprocessed_file(source.path()), scan::contents_of);
}

}  // namespace sheen::generator::testing
