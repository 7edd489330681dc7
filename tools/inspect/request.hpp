// The command line.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sheen::inspect {

struct request {
  std::vector<std::filesystem::path> files, sources;
  std::vector<std::string> kernels;  ///< All of them, if this is empty.
  bool as_json = false, prints_ir = false, disassembles = false, validates = false, asks_devices = false;
  std::optional<std::filesystem::path> extract_to, export_to;
  std::string export_name;
};

/// Ends the program after --help or --version, and with status 2 if the arguments make no sense.
request parse_request(int argc, char** argv);

}  // namespace sheen::inspect
