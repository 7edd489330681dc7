#include "inspect/request.hpp"

#include <getopt.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "inspect/names.hpp"

namespace sheen::inspect {
namespace {

constexpr std::string_view usage = R"(usage: sheen-inspect [OPTION...] FILE...

Lists the kernels in built programs, libraries or objects, without running them.

  --json             list them as JSON
  --disassemble      print their SPIR-V, with the C++ lines in between
  --ir               print their IR, if they were compiled with -DSHEEN_KEEP_IR
  --source PATH      a source file or a folder of them, for those lines (default: the current folder)
  --validate         check each module with SPIRV-Tools
  --extract FOLDER   write each module as a .spv file
  --export FOLDER    validate, and write .spv files, a C header and JSON
  --name NAME        what those files and the C names start with (default: the first file's stem)
  --devices          list the devices, and whether each can run the kernels; needs no FILE
  --kernel NAME      take only this kernel
  --help, --version

--source and --kernel may be repeated. The status is 1 for a bad file or an invalid module, and 2 for bad arguments.
)";

constexpr option known_options[] = {{"json", no_argument, nullptr, 'j'},
                                    {"disassemble", no_argument, nullptr, 'd'},
                                    {"source", required_argument, nullptr, 's'},
                                    {"validate", no_argument, nullptr, 'v'},
                                    {"extract", required_argument, nullptr, 'x'},
                                    {"export", required_argument, nullptr, 'e'},
                                    {"name", required_argument, nullptr, 'n'},
                                    {"devices", no_argument, nullptr, 'D'},
                                    {"kernel", required_argument, nullptr, 'k'},
                                    {"help", no_argument, nullptr, 'h'},
                                    {"version", no_argument, nullptr, 'V'},
                                    {"ir", no_argument, nullptr, 'i'},
                                    {}};

[[noreturn]] void misused(const std::string& cause) {
  if (!cause.empty()) std::cerr << "sheen-inspect: " << cause << '\n';
  std::cerr << "See sheen-inspect --help.\n";
  std::exit(2);
}

void check(const request& asked) {
  const bool needs_kernels =
      asked.prints_ir || asked.disassembles || asked.validates || asked.extract_to || asked.export_to;
  if (asked.files.empty() && (needs_kernels || !asked.asks_devices)) misused("name a program, a library or an object");
  if (asked.as_json && asked.disassembles) misused("--json and --disassemble exclude each other");
  if (asked.as_json && asked.prints_ir) misused("--json and --ir exclude each other");
  if (!asked.sources.empty() && !asked.disassembles) misused("--source is for --disassemble");
  if (asked.export_name.empty()) return;
  if (!asked.export_to) misused("--name is for --export");
  if (identifier_for(asked.export_name) != asked.export_name) {
    misused("the name '" + asked.export_name + "' is not a C identifier of at most 100 ASCII characters");
  }
}

}  // namespace

request parse_request(int argc, char** argv) {
  request asked;
  for (int code = 0; (code = getopt_long(argc, argv, "h", known_options, nullptr)) != -1;) {
    if (optarg != nullptr && *optarg == '\0') misused("an option has an empty value");
    switch (code) {
      case 'j': asked.as_json = true; break;
      case 'd': asked.disassembles = true; break;
      case 'i': asked.prints_ir = true; break;
      case 's': asked.sources.emplace_back(optarg); break;
      case 'v': asked.validates = true; break;
      case 'x': asked.extract_to = optarg; break;
      case 'e': asked.export_to = optarg; break;
      case 'n': asked.export_name = optarg; break;
      case 'D': asked.asks_devices = true; break;
      case 'k': asked.kernels.emplace_back(optarg); break;
      case 'h': std::cout << usage; std::exit(0);
      case 'V': std::cout << "sheen-inspect " SHEEN_VERSION "\n"; std::exit(0);
      default: misused("");  // getopt_long has given the cause.
    }
  }
  asked.files.assign(argv + optind, argv + argc);
  check(asked);
  if (asked.export_to && asked.export_name.empty()) asked.export_name = identifier_for(asked.files[0].stem().string());
  return asked;
}

}  // namespace sheen::inspect
