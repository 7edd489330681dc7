#include "inspect/modules.hpp"

#include <spirv/unified1/spirv.h>
#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <format>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace sheen::inspect {
namespace {

struct spirv_tools : spvtools::SpirvTools {
  std::string messages;

  spirv_tools() : SpirvTools(SPV_ENV_VULKAN_1_2) {
    SetMessageConsumer([this](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
      messages += std::format("{}{}", messages.empty() ? "" : "\n", message);
    });
  }
};

struct line_mark {
  std::string file;
  source_place place;
};

/// One for each `OpLine` of a module that parses.
std::vector<line_mark> line_marks(spirv_tools& tools, const std::vector<std::uint32_t>& words) {
  std::map<std::uint32_t, std::string> files;
  std::vector<line_mark> marks;
  tools.Parse(
      words, [](spv_endianness_t, const spv_parsed_header_t&) { return SPV_SUCCESS; },
      [&](const spv_parsed_instruction_t& each) {
        if (each.opcode == SpvOpString) files[each.result_id] = reinterpret_cast<const char*>(each.words + 2);
        if (each.opcode == SpvOpLine) marks.push_back({files[each.words[1]], {each.words[2], each.words[3]}});
        return SPV_SUCCESS;
      });
  return marks;
}

std::map<std::string, source_lines> find_lines(const std::vector<line_mark>& marks, const source_finder& sources) {
  std::map<std::string, std::vector<source_place>> places;
  for (const line_mark& each : marks) places[each.file].push_back(each.place);
  std::map<std::string, source_lines> lines;
  for (const auto& [file, used] : places) lines[file] = sources.find(file, used);
  return lines;
}

}  // namespace

std::string faults_of(const found_kernel& kernel) {
  spirv_tools tools;
  if (tools.Validate(kernel.words.data(), kernel.words.size())) return "";
  return tools.messages.empty() ? "SPIRV-Tools gives no cause" : tools.messages;
}

std::string disassemble(const found_kernel& kernel, const source_finder& sources) {
  spirv_tools tools;
  const std::vector<std::uint32_t> words(kernel.words.begin(), kernel.words.end());
  std::string assembly;
  if (!tools.Disassemble(words, &assembly,
                         SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT)) {
    throw std::runtime_error(std::format("the module of '{}' cannot be disassembled: {}", kernel.name, tools.messages));
  }
  const std::vector<line_mark> marks = line_marks(tools, words);
  auto lines = find_lines(marks, sources);

  std::string text = std::format("; Kernel: {}\n", kernel.name);
  for (const auto& [file, found] : lines) {
    text += std::format("; {}{}\n", found.origin, found.by_number.empty() ? ": name it with --source" : "");
  }
  std::istringstream instructions(assembly);
  auto mark = marks.begin();
  std::string shown;
  for (std::string line; std::getline(instructions, line);) {
    const auto bare = std::string_view(line).substr(std::min(line.find_first_not_of(' '), line.size()));
    if (!bare.starts_with("OpLine ") || mark == marks.end()) {
      text += line + '\n';
      continue;
    }
    const std::string& source = lines[mark->file].by_number[mark->place.line];
    const std::string comment =
        std::format("; {}:{}{}{}\n", mark->file, mark->place.line, source.empty() ? "" : " | ", source);
    if (comment != shown) text += comment;
    shown = comment;
    ++mark;
  }
  return text;
}

}  // namespace sheen::inspect
