// Puts a refusal into words, with its line and a caret.
#pragma once

#include <sheen/generator/source/source_index.hpp>
#include <sheen/generator/support/refusal.hpp>

#include <string>

namespace sheen::generator {

/// "blur.cpp:14"
constexpr std::string line_text(source_index& texts, position where) {
  const token& at = texts.token_at(where);
  return texts.file_name(at.file) + ":" + decimal(at.line);
}

/// The source line of a token, and a caret under it. Compilers garble other bytes than ASCII, so those become "?".
constexpr std::string excerpt(source_index& texts, position where) {
  const token& at = texts.token_at(where);
  const spelling line = texts.line_at(where);
  if (line.size == 0) return "";
  const int marked = at.column - 1;
  const spelling own = texts.spell(where);
  int length = 0;
  while (length < own.size && marked + length < line.size && line.bytes[marked + length] == own.bytes[length]) ++length;
  if (length < own.size) length = 1;
  constexpr int reach = 100;
  std::string text;
  std::string marks;
  for (int i = marked > reach ? marked - reach : 0; i < line.size && i < marked + reach; ++i) {
    const unsigned c = line.bytes[i];
    if ((c & 0xC0) == 0x80 && i != marked) continue;
    text += c > 126 ? '?' : c < ' ' ? ' ' : static_cast<char>(c);
    if (i < marked + length) marks += i < marked ? ' ' : i == marked ? '^' : '~';
  }
  const std::string number = decimal(at.line);
  const std::size_t margin = number.size() < 5 ? 5 : number.size();
  return std::string(margin - number.size(), ' ') + number + " | " + text + "\n" + std::string(margin, ' ') + " | " +
         marks + "\n";
}

/// `calls` has a line for each call that led here. `fallback` locates a refusal that has no token.
constexpr std::string describe(source_index& texts, const refusal& what, const std::string& calls,
                               const std::string& fallback) {
  std::string message = fallback;
  if (what.where) message = line_text(texts, what.where) + ":" + decimal(texts.token_at(what.where).column);
  message += ": sheen: " + what.cause + "\n";
  if (what.where) message += excerpt(texts, what.where);
  return message + calls + "  help: " + what.help;
}

}  // namespace sheen::generator
