// Numbers the checks and the calls of `sheen::print`, and describes them for the kernel's report.
#pragma once

#include <cstdint>
#include <string>

#include <sheen/abi/kernel_record.hpp>
#include <sheen/generator/lower/layout.hpp>
#include <sheen/generator/source/excerpts.hpp>

namespace sheen::generator::lower {

/// Up to its first zero.
constexpr std::string constant_string(const program& tree, const expression& place) {
  std::string text;
  for (int i = 0; i < tree.types[place.type].length; ++i) {
    const auto byte = static_cast<char>(tree.data[place.index + (i / 4)] >> (i % 4 * 8));
    if (byte == 0) break;
    text += byte;
  }
  return text;
}

constexpr print_type print_type_of(const program& tree, type_id printed) {
  using enum print_type;
  const type& it = tree.types[printed];
  if (it.kind == type_kind::array) return string;
  if (it.kind == type_kind::boolean) return boolean;
  if (it.kind == type_kind::floating) return it.size == 8 ? float64 : float32;
  if (plain(printed) == char_type) return character;
  if (it.size == 8) return it.is_signed ? int64 : uint64;
  return it.is_signed ? int32 : uint32;
}

class report_sites {
 public:
  constexpr explicit report_sites(ir::kernel& code) : code_(code) {}

  /// It is blamed on the statement under way. `text` is the token before its predicate, if it has one, or the limit of
  /// a recursion.
  constexpr value add(value holds, check_kind kind, position text = {}) {
    if (code_.at[holds].is_constant && code_.at[holds].bits) return {};
    int& number = numbers_[(std::uint64_t(code_.where) << 8) | std::uint8_t(kind), text];
    if (!number) {
      checks_.push({kind, code_.where, text});
      number = checks_.size();
    }
    code_.current.has_checks = true;
    code_.cost += check_cost;
    ++code_.hazards;
    return code_.emit(opcode::check, ir::none, holds, {}, {}, number);
  }

  constexpr void add_print(expression_id call, const list<value>& words) {
    if (!prints_.contains(call)) prints_.push(call);
    int number = 1;
    while (prints_[number - 1] != call) ++number;
    code_.at[code_.emit_with(opcode::print, ir::none, words)].bits = number;
    code_.current.has_prints = true;
    code_.cost += print_cost;
    ++code_.hazards;
  }

  /// `whole` is blamed for a check that is on no line.
  constexpr list<check_site> describe_checks(const list<int>& numbers, source_index& texts, position whole,
                                             record_writer& record) const {
    list<check_site> sites;
    table<std::string_view> file_names;
    for (const int number : numbers) {
      const site& each = checks_[number - 1];
      const token& at = texts.token_at(each.where ? each.where : whole);
      std::string_view& file = file_names[at.file];
      if (file.empty()) file = record.add_text(texts.file_name(at.file));
      const std::string text = each.kind == check_kind::recursion ? decimal(each.text)
                               : each.text                        ? predicate_text(texts, each.text)
                                                                  : "";
      sites.push({each.kind, static_cast<std::uint32_t>(at.line), file,
                  text.empty() ? std::string_view() : record.add_text(text)});
    }
    return sites;
  }

  constexpr list<print_site> describe_prints(const program& tree, record_writer& record) const {
    list<print_site> sites;
    for (const expression_id call : prints_) {
      const expression& it = tree.expressions[call];
      std::string arguments;
      for (int i = 0; i < it.arguments.count; ++i) {
        const expression& argument = tree.expressions[tree.arguments[it.arguments.first + i]];
        const print_type type = print_type_of(tree, argument.type);
        arguments += static_cast<char>(type);
        if (type == print_type::string) arguments += constant_string(tree, argument) + '\0';
      }
      sites.push({record.add_text(constant_string(tree, tree.expressions[it.a])), record.add_text(arguments)});
    }
    return sites;
  }

 private:
  static constexpr int check_cost = 2, print_cost = 40;

  struct site {
    check_kind kind;
    position where, text;
  };

  ir::kernel& code_;
  list<site> checks_;
  list<expression_id> prints_;
  table<int> numbers_;
};

}  // namespace sheen::generator::lower
