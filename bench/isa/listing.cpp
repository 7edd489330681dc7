#include "isa/listing.hpp"

#include <cstdint>
#include <map>
#include <regex>
#include <sstream>
#include <utility>

#include "isa/module.hpp"

namespace bench::isa {
namespace {

/// From a number of bits, or from a letter for each word.
int bytes_in(const std::string& width) {
  return width[0] <= '9' ? std::stoi(width) / 8 : 4 * static_cast<int>(width.size());
}

void note_markers(const std::string& line, std::vector<int>& markers) {
  static const std::regex number(R"(\b(0x5eed[0-9a-f]{4}|1592[0-9]{6})\b)");
  std::smatch found;
  if (!std::regex_search(line, found, number)) return;
  const std::uint64_t block = std::stoull(found[1], nullptr, 0) - marker_base;
  if (block <= UINT16_MAX) markers.push_back(static_cast<int>(block));
}

}  // namespace

listing::listing(const std::string& text, const assembly_syntax& syntax) : blocks(1), edges(1) {
  const std::regex label(syntax.label), instruction(syntax.instruction), jump(syntax.jump), always(syntax.always),
      load(syntax.load), store(syntax.store);
  std::map<std::string, int> labels;
  std::vector<std::pair<int, std::string>> jumps;
  const auto last = [&] { return static_cast<int>(blocks.size()) - 1; };
  const auto begin_block = [&](bool is_reached) {
    if (is_reached) edges.back().push_back(last() + 1);
    blocks.emplace_back();
    edges.emplace_back();
  };
  std::istringstream lines(text);
  std::smatch found;
  for (std::string line; std::getline(lines, line);) {
    if (std::regex_search(line, found, label)) {
      if (!blocks.back().instructions.empty()) begin_block(true);
      labels[found[1]] = last();
    }
    if (!std::regex_search(line, found, instruction)) continue;
    machine_block& block = blocks.back();
    block.instructions.push_back(line);
    block.operations.push_back(found[1]);
    // AMD's code for 32 lanes pairs operations, as its code for 64 pairs the halves of one.
    if (line.contains(" :: ")) block.instructions.emplace_back("\t; the second of that pair");
    note_markers(line, block.markers);
    if (std::regex_search(line, found, load)) block.loads.push_back(bytes_in(found[1]));
    if (std::regex_search(line, found, store)) block.stores.push_back(bytes_in(found[1]));
    if (!std::regex_search(line, found, jump)) continue;
    jumps.emplace_back(last(), found[1]);
    begin_block(!std::regex_search(line, always));
  }
  if (!blocks.back().instructions.empty()) begin_block(true);
  for (const auto& [from, name] : jumps) edges[from].push_back(name.empty() ? last() : labels.at(name));
}

}  // namespace bench::isa
