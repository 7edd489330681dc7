// The command line that GCC's driver gives its C++ compiler, cc1plus, and the two that the scanner makes of it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sheen::scan {

using command = std::vector<std::string>;

/// False for input that is preprocessed already, and for a run that only lists dependencies.
bool may_need_index(const command& given);

/// Whether the last of `-fFEATURE` and `-fno-FEATURE` is the second.
bool is_switched_off(const command& given, const std::string& feature);

bool reads_standard_input(const command& given);

/// The file that dependencies are written to, or nothing.
std::string dependency_file(const command& given);

/// Preprocesses the same text to standard output, and writes nothing else.
command scanning_command(const command& given);

/// The file that preprocessed text is written to, which is "-" for the standard output. Nothing if the command
/// compiles.
std::string preprocessed_file(const command& given);

/// Files through which the compiler asks for the index, gets it, and writes its dependencies and preprocessed text.
struct channel_paths {
  std::string request, pages, tables, dependencies, captures, preprocessed;
};

command compiling_command(command given, const channel_paths& paths);

/// Make's rules without the index among them, since it is gone when the compiler ends.
std::string without_index(std::string rules, const channel_paths& paths);

/// Preprocessed text without the path of the captures, which a compiler cache would try to read.
std::string without_captures_path(std::string text, const channel_paths& paths);

/// The same command for a terminal that the compiler will not see.
command with_colours(command given);

/// The driver's `-B` options, from COLLECT_GCC_OPTIONS, where each word stands in single quotes.
std::vector<std::string> program_folders(std::string_view driver_options);

}  // namespace sheen::scan
