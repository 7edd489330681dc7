#include "messages.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

namespace sheen::scan {
namespace {

using message_lines = std::span<const std::string_view>;

/// Such as "   14 |   return x;".
bool quotes_source(std::string_view line) { return line.starts_with(' ') && line.contains(" |"); }

bool starts_trace(std::string_view line) {
  return !quotes_source(line) &&
         (line.starts_with("In file included from ") || line.contains(" In instantiation of ") ||
          line.contains(" In substitution of ") || line.contains(" In function ") ||
          line.contains(" In member function ") || line.contains(" At global scope:"));
}

bool starts_diagnostic(std::string_view line) {
  return !quotes_source(line) && (line.contains("error: ") || line.contains("warning: ") || line.contains("note: "));
}

/// The place that a trace starts from, with its colon. Empty if it names none.
std::string_view origin_of(message_lines trace) {
  for (const std::string_view line : trace | std::views::reverse) {
    if (const std::size_t end = line.find("   required from here"); end != line.npos) return line.substr(0, end);
  }
  return {};
}

void append(std::string& text, message_lines lines) {
  for (const std::string_view line : lines) text.append(line).push_back('\n');
}

/// The assertion's own source says nothing to a user.
void append_refusal(std::string& text, message_lines trace, message_lines refusal) {
  const std::string_view place = origin_of(trace), first = refusal.front();
  text.append(place)
      .append(place.empty() ? first : first.substr(first.rfind(' ', first.find("error: "))))
      .push_back('\n');
  const message_lines rest = refusal.subspan(1);
  append(text, {rest.begin(), std::ranges::find_if(rest, [](std::string_view line) {
                  return quotes_source(line) && line.contains("static_assert(");
                })});
  append(text, trace);
}

}  // namespace

std::string with_refusals_first(const std::string& messages) {
  if (!messages.contains("sheen: ") || !messages.ends_with('\n')) return messages;
  std::vector<std::string_view> all;
  for (const auto line : std::string_view(messages).substr(0, messages.size() - 1) | std::views::split('\n'))
    all.emplace_back(line);
  std::string text;
  for (auto next = all.cbegin(); next != all.cend();) {
    const auto head = std::find_if(next, all.cend(), starts_diagnostic);
    const auto end = std::find_if(head == all.cend() ? head : head + 1, all.cend(),
                                  [](std::string_view line) { return starts_trace(line) || starts_diagnostic(line); });
    if (head != all.cend() && head->contains("static assertion failed: ") && head->contains("sheen: "))
      append_refusal(text, {next, head}, {head, end});
    else
      append(text, {next, end});
    next = end;
  }
  return text;
}

}  // namespace sheen::scan
